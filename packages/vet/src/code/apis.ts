// The calls that matter in every language, by their dotted names once imports are resolved.
// PowerShell's are in lower case. A name that starts with a dot is a method of something unknown.

const VERB = "(?:get|post|put|patch|delete|head|options|request|stream|send|ws_connect)";
const HTTP = String.raw`(?:requests|httpx|aiohttp|urllib3|curl_cffi\.requests|axios|got|ky|superagent|needle|undici|ofetch|HTTParty|Faraday|RestClient)`;
const FS = String.raw`(?:fs|fs-extra|graceful-fs|Deno)(?:\.promises)?`;
const PROCESS = String.raw`(?:child_process\.)`;

/** The first match wins. Each pattern must match the whole name, and capture nothing. */
// biome-ignore format: a table
const APIS = [
  ["download", String.raw`.*\b(?:urlretrieve|wget\.download|download_url_to_file|webclient\.downloadfile)`],
  ["client", String.raw`${HTTP}(?:\.default)?\.(?:[sS]ession|(?:Async)?Client|ClientSession|\w*Pool\w*|create|extend|defaults|new)`],
  ["request", String.raw`${HTTP}(?:\.\w+){0,2}\.${VERB}|${HTTP}(?:\.(?:client|default))?|https?\.(?:get|request)|request(?:\.(?:get|post|put))?`],
  ["request", String.raw`.*\b(?:urlopen|sendBeacon|fetch)|node-fetch|cross-fetch|urllib\.request\.(?:Request|build_opener\.open)|Request|XMLHttpRequest\.(?:open|send)`],
  ["request", String.raw`net\.http\.(?:\w+\.)?(?:Get|Head|Post(?:Form)?|NewRequest\w*|Do)|Net\.HTTP\.(?:\w+\.)?(?:get|post|put|request)\w*|URI\.open`],
  ["upload", String.raw`net\.webclient\.uploadfile`],
  ["request", String.raw`net\.webclient\.(?:(?:down|up)load\w+|openread)|net\.http\.httpclient\.\w+async|net\.(?:http)?webrequest\.create`],
  ["store", String.raw`.*\.(?:upload_?(?:[fF]ile\w*|folder|blob|from_\w+)|put_object|open_sftp\.put)|@aws-sdk\..*\.(?:PutObjectCommand|Upload)`],
  ["lookup", String.raw`.*\b(?:gethostbyname\w*|getaddrinfo)|dns\.(?:\w+\.)?(?:resolve\w*|lookup|query)|net\.Lookup\w+|net\.dns\.gethost\w+`],
  ["connect", String.raw`socket\.(?:create_connection|socket\.connect(?:_ex)?)|http\.client\.HTTPS?Connection|smtplib\.SMTP\w*|ftplib\.FTP\w*|imaplib\.IMAP4\w*|asyncio\.open_connection|paramiko\.(?:SSHClient\.connect|Transport)`],
  ["connect", String.raw`(?:net|tls)\.(?:connect|createConnection|Socket\.connect|Dial\w*)|WebSocket|EventSource|socket\.io-client(?:\.io)?|ws(?:\.WebSocket)?|websockets?\.(?:\w+\.){0,2}(?:connect|create_connection|WebSocketApp)|net\.sockets\.tcpclient|TCPSocket\.(?:new|open)|Net\.HTTP\.(?:new|start)`],
  ["listen", String.raw`socket\.(?:socket\.bind|create_server)|(?:http\.server|socketserver|wsgiref\.simple_server)\.(?:\w*(?:HTTP|TCP|UDP)Server|make_server)|asyncio\.start_server|(?:uvicorn|flask\.Flask|Flask|bottle|dash\.Dash)\.run(?:_server)?|aiohttp\.web\.(?:run_app|TCPSite)|(?:websockets|waitress)\.(?:\w+\.){0,2}serve|gradio\.\w+\.(?:queue\.)?launch`],
  ["listen", String.raw`(?!socket\.).*\.listen|(?:Bun|Deno)\.serve|ws\.(?:WebSocket)?Server|dgram\.createSocket\.bind|net\.Listen\w*|net\.http\.ListenAndServe\w*|net\.(?:sockets\.tcp|http)listener|TCPServer\.(?:new|open)|.*\.add_insecure_port`],
  ["eval", String.raw`eval|exec|execfile|Function|vm\.(?:runIn\w+|Script|compileFunction)|instance_eval|scriptblock\.create`],
  ["shell", String.raw`os\.(?:system|popen)|subprocess\.get(?:status)?output|asyncio\.(?:subprocess\.)?create_subprocess_shell|pexpect\.(?:run|spawn)|${PROCESS}exec|${PROCESS}?execSync|shelljs\.exec|execa\.execaCommand\w*|(?:zx|[bB]un|execa)\.\$|system|IO\.popen`],
  ["spawn", String.raw`subprocess\.(?:run|call|check_\w+|Popen)|asyncio\.(?:subprocess\.)?create_subprocess_exec|pty\.spawn|${PROCESS}?(?:spawn|execFile)(?:Sync)?|execa(?:\.execa(?:Sync)?)?|cross-spawn(?:\.sync)?|Bun\.spawn(?:Sync)?|Deno\.Command|os\.exec\.Command(?:Context)?|diagnostics\.process\.start|Open3\.\w+`],
  ["replace", String.raw`os\.(?:exec[lv]p?e?|posix_spawnp?)`],
  ["decode", String.raw`.*\b(?:\w*b(?:16|32|64|85)decode|a85decode|decodebytes|unhexlify|fromhex|atob|fromCharCode|decompress|(?:gunzip|inflate)Sync|DecodeString|frombase64string|\w*decode64)|codecs\.decode`],
  ["keychain", String.raw`keyring\.(?:\w+\.)?get_(?:password|credential)|keytar\.(?:getPassword|findPassword|findCredentials)|@napi-rs\.keyring\.\w+\.getPassword|secretstorage\..*get_secret|win32cred\.CredRead|Bun\.secrets\.get`],
  ["login", String.raw`boto(?:3|core)\.(?:session\.)?(?:client|resource|Session|get_session)|aioboto3\.Session|@aws-sdk\.(?:client-[\w-]+\.\w+Client|credential-provider[\w-]*\.\w+)|aws-sdk\.[A-Z]\w+|.*\b(?:DefaultAzure|AzureCli|AzureDeveloperCli|AzurePowerShell)Credential|google\.auth\.default|google\.cloud\.\w+\.\w*Client|(?:google-auth-library|googleapis\.google\.auth)\.GoogleAuth|kubernetes\.config\.load_kube_config|huggingface_hub\.(?:HfFolder\.)?get_token`],
  ["token", String.raw`boto.*\.get_credentials|.*(?:Azure|Cli)\w*Credential\.get_?[tT]oken|.*GoogleAuth\.(?:\w+\.)?getAccessToken`],
  ["dotenv", String.raw`.*\b(?:load_dotenv|dotenv_values|loadEnvFile)|dotenv\.config|Dotenv\.load|.*godotenv\.Load`],
  ["netrc", String.raw`netrc\.netrc`],
  ["archive", String.raw`tarfile\.(?:open|TarFile)|zipfile\.ZipFile|archiver|adm-zip|jszip`],
  ["packInto", String.raw`archive\.(?:add|write|directory|file|glob|addLocal\w+)`],
  ["packFolder", String.raw`shutil\.make_archive|tar\.(?:c|create)`],
  ["walk", String.raw`os\.(?:walk|listdir|scandir)|glob\.i?glob|pathlib\.Path\.(?:r?glob|iterdir|walk)|${FS}\.readdir(?:Sync)?|(?:fast-)?glob(?:\.(?:glob)?[sS]ync|\.glob)?`],
  ["open", String.raw`(?:(?:io|codecs|gzip|aiofiles|pathlib\.Path|File)\.)?open|${FS}\.(?:open(?:Sync)?|create(?:Read|Write)Stream)|os\.(?:Open(?:File)?|Create)`],
  ["temporary", String.raw`tempfile\.NamedTemporaryFile`],
  ["read", String.raw`.*\b(?:read_text|read_bytes|[rR]eadFile(?:Sync)?|read(?:TextFile|Json)(?:Sync)?|from_(?:service_account|authorized_user|client_secrets)_file|from_service_account_json)|sqlite3\.connect|configparser\.\w+\.read|Bun\.file|io\.file\.(?:read\w+|open(?:read|text)?)|io\.(?:streamreader|filestream)|(?:File|IO)\.(?:read|binread|readlines)`],
  ["write", String.raw`io\.streamwriter|.*\b(?:write_text|write_bytes|(?:[wW]rite|append|output)File(?:Sync)?|write(?:TextFile|Json)(?:Sync)?)|Bun\.write|io\.file\.(?:write|append)all\w+|(?:File|IO)\.(?:write|binwrite)`],
  ["save", String.raw`.*\.(?:save|savefig|savez|to_(?:csv|json|parquet|excel|pickle)|save_pretrained|extractall|screenshot|imwrite)|logging\.(?:handlers\.)?\w*FileHandler`],
  ["create", String.raw`os\.(?:makedirs|[mM]kdir(?:All)?)|(?:pathlib\.Path)?\.(?:mkdir|touch)|${FS}\.(?:mkdir|ensureDir|mkdirp)(?:Sync)?|io\.directory\.createdirectory|venv\.(?:create|EnvBuilder\.create)|FileUtils\.(?:mkdir\w*|touch)`],
  ["copy", String.raw`shutil\.(?:copy(?!fileobj|mode|stat)\w*|move)|os\.(?:[rR]ename|replace|symlink)|${FS}\.(?:copyFile|cp|copy|rename|move|symlink)(?:Sync)?|io\.file\.(?:copy|move)|FileUtils\.(?:cp\w*|mv)`],
  ["deleteAll", String.raw`shutil\.rmtree|${FS}\.(?:rm(?:dir)?|remove|emptyDir)(?:Sync)?|rimraf(?:\.\w+)?|os\.RemoveAll|io\.directory\.delete|FileUtils\.(?:rm_rf?|remove_\w+)|send2trash\.send2trash`],
  ["delete", String.raw`os\.(?:[rR]emove|unlink|rmdir|removedirs)|(?:pathlib\..*)?\.(?:unlink|rmdir)|${FS}\.unlink(?:Sync)?|(?:File|io\.file)\.delete|FileUtils\.rm(?:_f)?`],
  ["print", String.raw`print|pprint(?:\.pprint)?|console\.\w+`],
  ["pick", String.raw`.*\.(?:split|partition|match|search|group|pop)`],
  ["summarise", String.raw`(?:hmac|hashlib|jwt|jsonwebtoken)\..*|crypto\.create(?:Hmac|Hash|Sign).*|.*\.(?:exists\w*|is_?file|is_?dir|sign|starts[wW]ith|ends[wW]ith|includes|stat|getsize)`],
  // Known only by their looks, and so only where they are given an address.
  ["maybeClient", String.raw`(?:.*\.)?(?:[A-Z]\w*|\w*(?:[cC]lient|[cC]onnect\w*)|init|configure|from_url)`],
  ["maybeRequest", String.raw`(?:.*\.)?(?:${VERB}|goto|navigate|add_?(?:[sS]cript|[sS]tyle)_?[tT]ag|open|clone\w*|read_\w+|(?:down|up)?load\w*|fetch\w+|from_\w+|open_\w+)`],
] as const;

export type Api = (typeof APIS)[number][0];

/** All the patterns as one, with a group for each. */
let anyApi: RegExp | undefined;
const known = new Map<string, Api | null>();

export function apiOf(name: string): Api | null {
  let api = known.get(name);
  if (api !== undefined) return api;
  anyApi ??= new RegExp(`^(?:${APIS.map(([, source]) => `(${source})`).join("|")})$`);
  const groups = anyApi.exec(name);
  api = (groups && APIS[groups.indexOf(name, 1) - 1]?.[0]) ?? null;
  if (known.size > 50_000) known.clear();
  // Through a buffer, or the name would keep the file that it was cut from in memory.
  known.set(Buffer.from(name).toString(), api);
  return api;
}
