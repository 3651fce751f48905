# Bash completion for brisk65. The words come from the program itself; anything else is a file.
_brisk65() {
  local current=$2 option=$3 words
  # Bash splits `--skip=name` into three words.
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=
  case $option in
  -t | --target) words=$("$1" --list-targets) ;;
  --passes | --skip | --print-after) words=$("$1" --list-passes) ;;
  -W) words=$("$1" --list-warnings) ;;
  *)
    case $current in
    -Wno-*) words=$("$1" --list-warnings | sed 's/^/-Wno-/') ;;
    -*) words=$("$1" --help | grep -oP '(?<![\w-])--?[A-Za-z][\w-]*') ;;
    esac
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$current")
}
complete -o default -F _brisk65 brisk65
