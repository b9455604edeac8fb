import { CHECKED_PROGRAMS } from "./checks.js";
import { wordSet } from "./invocation.js";
import { LOGIN_PROGRAMS } from "./logins.js";
import { INSTALLER_PROGRAMS } from "./packages.js";

/** They handle text and files on this machine, and their use says nothing about a skill. */
export const EVERYDAY = wordSet(
  "awk basename bc cat cmp column comm cp cut date df diff dirname du egrep expr file find fold grep head " +
    "hostname id jq less ln ls md5sum mkdir mktemp more mv nl nproc paste pwd readlink realpath rg sed seq " +
    "sha256sum shasum sleep sort stat tac tail tee touch tput tr tree uname uniq wc where which whoami xargs",
);

/** Worth reading wherever they stand, when an argument follows. */
export const POTENT = wordSet(
  "curl wget iwr irm invoke-webrequest invoke-restmethod nc ncat netcat socat bash sh zsh eval rm remove-item dd mkfs " +
    "cat echo printf base64 tar scp rsync env printenv sudo crontab launchctl schtasks xmrig dig nslookup unzip chmod get-content",
);

/** Programs that are told from other words in a document. Some are words too, and count only where a command is expected. */
export const KNOWN = new Set([
  ...POTENT,
  ...CHECKED_PROGRAMS,
  ...INSTALLER_PROGRAMS,
  ...LOGIN_PROGRAMS,
  ...wordSet(
    "git docker podman helm terraform make cmake node deno ruby perl php java mvn gradle pwsh powershell ssh sshpass " +
      "cp mv ln tee sed awk grep rg jq yq zip mkdir touch source export ls find head tail wc sort diff df du uname " +
      "ffmpeg ffprobe magick pandoc soffice libreoffice pdftotext pdftoppm pdflatex xelatex latexmk tesseract " +
      "pytest ruff mypy jupyter uvicorn streamlit tensorboard torchrun mpirun sbatch srun gcc nvcc nvidia-smi " +
      "psql pg_dump pg_restore lsb_release system_profiler vm_stat nvidia-ctk free top uptime mysql sqlite3 openssl xxd strings gpg gsutil rclone ping lsof pkill pgrep ps chown dpkg modprobe " +
      "modinfo lsmod lspci lsusb lsblk dmesg sysctl journalctl ldd pkg-config osascript xdg-open vercel wrangler",
  ),
]);

export function isKnown(program: string): boolean {
  return KNOWN.has(program) || EVERYDAY.has(program);
}
