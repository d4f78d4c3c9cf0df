# shellcheck shell=bash
# Bash completion. Commands, options and methods are asked of the program, so they are never stale.

_kindred() {
    local program=$1 word=$2 previous=$3 choices=
    case $previous in
    --method) choices=$("$program" methods 2>/dev/null | sed -n 's/^\([a-z][^ ]*\) .*/\1/p') ;;
    --encoder) choices="fast best dinov2-small dinov2-base vit-b16-block6 siglip2-base none" ;;
    --detail) choices="auto whole patches" ;;
    --device) choices="auto cpu cuda" ;;
    --xmp) choices="digikam lightroom" ;;
    --images) choices="predicted labelled all" ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices="--help --version $("$program" --help | sed -n 's/^  kindred \([a-z]*\) .*/\1/p')"
        elif [[ $word == -* ]]; then
            choices=$("$program" "${COMP_WORDS[1]}" --help-all 2>/dev/null |
                sed -n 's/^  \(-h, \)\{0,1\}\(--[a-z-]*\).*/\2/p')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _kindred kindred
