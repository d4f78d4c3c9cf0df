#compdef kindred
# Zsh completion. Commands, options and methods are asked of the program, so they are never stale.

case $words[CURRENT-1] in
--method) compadd -- $($words[1] methods 2>/dev/null | sed -n 's/^\([a-z][^ ]*\) .*/\1/p') ;;
--encoder) compadd fast best dinov2-small dinov2-base vit-b16-block6 siglip2-base || _files -/ ;;
--device) compadd auto cpu cuda ;;
--xmp) compadd digikam lightroom ;;
--images) compadd predicted labelled all ;;
*)
    if ((CURRENT == 2)); then
        compadd -- --help --version $($words[1] --help | sed -n 's/^  kindred \([a-z]*\) .*/\1/p') ||
            _files
    elif [[ $PREFIX == -* ]]; then
        compadd -- $($words[1] $words[2] --help-all 2>/dev/null |
            sed -n 's/^  \(-h, \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        _files
    fi
    ;;
esac
