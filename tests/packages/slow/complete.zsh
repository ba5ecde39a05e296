# Types its argument at a zsh that has ./_weft, on a terminal of its own, and prints the command that results.
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; weft() { print -r "ran $@ end$?" }; PS1=ready$?'
zpty -r shell seen '*ready0*'
zpty -w shell $1
zpty -r shell seen '*end0*'
print -r -- $seen
