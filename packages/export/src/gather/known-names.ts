function setOf(names: string): Set<string> {
  return new Set(names.split(/\s+/));
}

/** Python 3.8 to 3.14. */
const STANDARD_MODULES = setOf(`__future__ __main__ _thread abc aifc annotationlib
  antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii
  bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections
  colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg
  crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email
  encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib
  functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html
  http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3
  linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib
  msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse
  os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix
  posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri
  random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve
  shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile
  sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable
  sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time
  timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types
  typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound
  wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`);

/** The shell's own commands, and what every Unix has. */
const STANDARD_COMMANDS =
  setOf(`alias awk basename bg break builtin cat cd chgrp chmod chown cmp comm
  command continue cp cut date dd declare df diff dirname disown du echo env eval exec exit export
  expr false fg find fold getopts grep hash head hostname id jobs kill let ln local ls mapfile mkdir
  mkfifo mktemp mv nl nohup od paste popd printenv printf ps pushd pwd read readarray readlink
  readonly realpath return rm rmdir sed seq set sh shift shopt sleep sort source split stat sync
  tail tee test time touch tr trap true tty type typeset ulimit umask uname uniq unset wait wc which
  whoami xargs yes`);

/** Modules that are imported under another name than the one that installs them. */
const DISTRIBUTIONS = new Map(
  Object.entries({
    Bio: "biopython",
    Crypto: "pycryptodome",
    OpenSSL: "pyopenssl",
    PIL: "pillow",
    attr: "attrs",
    bs4: "beautifulsoup4",
    cv2: "opencv-python",
    dateutil: "python-dateutil",
    docx: "python-docx",
    dotenv: "python-dotenv",
    fitz: "pymupdf",
    git: "gitpython",
    jwt: "pyjwt",
    magic: "python-magic",
    pptx: "python-pptx",
    serial: "pyserial",
    skimage: "scikit-image",
    sklearn: "scikit-learn",
    yaml: "pyyaml",
  }),
);

export function isStandardModule(name: string): boolean {
  return STANDARD_MODULES.has(name);
}

export function isStandardCommand(name: string): boolean {
  return STANDARD_COMMANDS.has(name);
}

export function distributionOf(module: string): string {
  return DISTRIBUTIONS.get(module) ?? module;
}
