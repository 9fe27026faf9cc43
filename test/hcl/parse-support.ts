import { parseHcl } from "../../src/hcl/parse/body.ts";

export const parse = (text) => parseHcl({ text, path: "main.tf", inRepository: true });

export const FILE = `# a = 1
resource "t\\u0031" bare { // {
  /* b = 2
  } */ c = [ # ]
    1,
  ]
  d = <<-EOT
    }
    e = "\${<<INNER
    EOT
    INNER
    }"
    EOT
  f { g = "}" }
  größe = 1
}
h {}`;
