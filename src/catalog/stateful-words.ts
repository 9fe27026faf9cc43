import { once } from "../common/collections.ts";
import { alternatives } from "./pattern.ts";

/** The vocabulary of resource types' names. Phrases are separated by white space, and take braces. */

const ENGINES = `
  db database sql nosql rds rdb mdb dbaas {my,ms,postgre,ts,cloud}sql postgres pg psql mariadb sqlserver oracle db2 mongo
  {mongo,doc,document,cosmos,dynamo,influx,m3,timescale,cockroach,scylla,polar,gauss,cynos,tau,graph,gp,alloy,ts,tidb,y}db
  tidb cassandra couchbase clickhouse greenplum neo4j hbase lindorm oceanbase dds adb drds dws dcdb tdsql cloudant etcd
  {,data}warehouse selectdb vdb milvus spanner bigtable redshift neptune timestream kusto exadata thanos sqlite d1`;
const CACHES =
  "redis rediscloud redisenterprise valkey memcache{,d} dragonfly kvstore elasticache memorydb memorystore tair dcs cache keydb";
const SEARCHES = "elasticsearch opensearch solr search cloudsearch css ec";
const BROKERS =
  "kafka {c,ali}kafka msk pulsar {rabbit,rocket,active,td,}mq amqp nats jetstream ons pubsub servicebus eventhub";

/** What a type holds if its name ends so. The longest ending decides. */
const ENDINGS: Readonly<Record<string, string>> = {
  database: `${ENGINES} schema keyspace dataset catalog metastore ledger graph db_system {cosmos,document}db_account lake{,house} datalake`,
  table: "table collection hypertable materialized_view {sql,gremlin}_container",
  cache: CACHES,
  "search index": "index elasticsearch opensearch solr",
  bucket: "bucket s3 {object,os}_storage objectstorage {storage,objectstorage,blob}_container object_store",
  "stored object": "{bucket,s3,storage,objectstorage,spaces,cos,obs,oss}_object blob",
  "storage account": "storage_account",
  disk: "disk volume volume_claim pvc lun evs vdisk {block,cbs}_storage storage storage_{pool,box} zvol",
  "file system":
    "file_{system,share,storage} filesystem fs nfs efs nas sfs_turbo filestore {nfs,smb,storage,sharedfilesystem,is}_share",
  machine: `vm virtual_{machine,guest,server} machine droplet vps qemu lxc bare_metal baremetal {metal,equinix}_device
    desktop workstation environment_container`,
  cluster: "cluster kubernetes k8s aks eks gke sddc private_cloud",
  namespace: "namespace",
  queue: "queue sqs {pubsub,servicebus,pulsar,mns}_subscription {rabbit,rocket,active,}mq broker vhost",
  stream: "stream kafka eventhub",
  "log store":
    "log_{group,store,set,project,analytics} logging_{group,log} logstore logset {log,logs,cls,lts}_{topic,group} prometheus",
  backup:
    "backup snapshot {backup,recovery_services,cbr,hbr}_vault restore_point recovery_point archive ami {custom,compute,instance,machine,shared,core,images,is,ims}_image",
  key: "{kms,crypto,encryption,master,signing,hsm,vault,managed,private,gpg,pgp,external,backend}_key key_{ring,version,material} keyring hsm security_module cmk {byok,symmetric,asymmetric}_key dek kek",
  secret: "secret secret_{version,scope}",
  vault: "vault keyvault keystore key_store mount",
  "certificate authority": "certificate_authority ca root_{ca,cert} ca_pool",
  "DNS zone": "zone {,ali}dns_domain domain_registration",
  address:
    "eip {elastic,floating,reserved,static,public,primary,flexible}_ip{,v4,v6} floatingip {vpc,compute,eip}_address phone_number",
  "user directory": "user_pool userpool identity_domain realm tenant directory user_store",
  repository: "repository repo registry gallery",
  workspace: "workspace project organization space grafana notebook",
  "data store": "datastore store kv knowledge_base feature_group data_set",
};

/** Endings that say only "one of these", so that the words before them decide. */
const VESSELS = `instance server service deployment cluster node domain system replica datacenter
  environment application appliance pool branch`;

/** What such a vessel holds, by a word before it. */
const CONTENTS: Readonly<Record<string, string>> = {
  database: ENGINES,
  cache: CACHES,
  "search index": SEARCHES,
  stream: BROKERS,
  vault: "keyvault hsm kms",
  "file system": "filestore nas nfs lustre",
  repository: "registry cr tcr swr",
};

/** Endings that look stateful and are not. */
const LOOK_ALIKES = `
  {route,routing,rt,nat,snat,forward,flow,mapping,lookup}_table {availability,security,firewall,network,trust,time,landing,transport}_zone
  {actions,dependabot,codespaces,organization,environment,client,app,application,webhook,worker,workers,kubernetes}_secret
  {ssh,api,access,deploy,account,public,license,auth}_key {policy,rule,filter,attachment}_{collection,store,set}
  {trust,certificate}_store {user,group,connection,endpoint,app,api,kafka,registry}_schema customer_managed_key service_account {network,ip,mac}_address
  {job,call,task,routing,build}_queue {log,metric,event,audit}_stream state_machine
  {dhcp,dns,ntp,radius,ldap,syslog,smtp,name,auth,authorization,resource,vpn,proxy,backend,real,origin,tacacs,metrics,route,linked,mcp}_server
  {connection,node,agent,worker,compute,instance,address,ip,thread}_pool {reserved,policy,grants,reboot,renew,restart,start,stop}_instance {custom,email}_domain
  {team,installation,apt}_repository {function,procedure,scheduled}_sql {image,tiered}_cache qos_queue {tag,group}_namespace cidr_collection purge_cache
  {host,service,monitored,build,codebuild}_project target_server shared_directory {dns,http}_namespace`;

/** Words for what is attached to a resource or describes it, and can be made again from the configuration. */
const ACCESSORIES = `
  policy attachment attach association associate assignment binding member membership user group role grant privilege
  permission acl access rule setting config configuration option parameter property tag label endpoint link connection
  connector peering network subnet firewall whitelist allowlist route record recordset certificate cert token credential
  password key alias schedule plan job task trigger hook webhook notification subscription alert alarm monitor template
  profile integration mapping action operation management status state lock protection encryption versioning lifecycle
  cors logging replication migration import export sync view function procedure extension plugin quota limit window
  interface nic ip address port listener gateway proxy sink source target destination pool class type definition owner
  admin administrator collaborator team branch file variable environment authorization approval accepter share control
  version upgrade restore audit auditing set list entry item domain account application app service node provider
  method backend scope check report dashboard filter channel consumer exchange pipeline ruleset client identity
  lb alb nlb balancer vpc`;

/** In the middle of a name, these make the rest say only what the resource points at, as in `backup_policy_disk`. */
const POINTERS = "linked location input output endpoint connector integration policy rule assignment logsink dataset";

const phrases = (text: string): string[] => text.trim().split(/\s+/).flatMap(alternatives);
const byPhrase = (table: Readonly<Record<string, string>>): ReadonlyMap<string, string> =>
  new Map(Object.entries(table).flatMap(([noun, text]) => phrases(text).map((phrase) => [phrase, noun] as const)));

export const vocabulary = once(() => ({
  endings: byPhrase(ENDINGS),
  contents: byPhrase(CONTENTS),
  vessels: new Set(phrases(VESSELS)),
  lookAlikes: new Set(phrases(LOOK_ALIKES)),
  pointers: new Set(phrases(POINTERS)),
  accessories: new Set(phrases(ACCESSORIES)),
}));
