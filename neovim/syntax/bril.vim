" Bril. No word is reserved, so a word's place tells what it is.
" Where two items start at one place, Vim takes the later.
if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,%,.

syntax match brilVariable /\<\K\k*/
syntax match brilNumber /\v[-+]?<%(\d+\.?\d*|\.\d+)%([eE][-+]?\d+)?>/
syntax match brilLiteral /\v<%(true|false|nullptr)>/
syntax match brilOpcode /\v%(^\s*|[=;{]\s*|\.\k+:\s*)@80<=<\K\k*>%(\s*[:=])@!/
syntax match brilControl /\v%(^\s*|[;{:]\s*)@80<=<%(jmp|br|ret|guard|speculate|commit)>%(\s*[:=])@!/
syntax match brilFunction /@\k\+/
syntax match brilLabel /\v<\.\K\k*%(\s*:)?/
syntax match brilColon /:/ nextgroup=brilType skipwhite
syntax match brilType /\v\k+%(\s*\<%(\k|[<> ])*\>)?/ contained
syntax match brilDeclaration /\v^\s*\zsstruct>\ze\s+\k/ nextgroup=brilType skipwhite
syntax match brilImport /\v<from\ze\s*"|%("\s*)@8<=import>|%(^\s*from\s*".*)@<=<as>/
syntax match brilString /"[^"]*"/
syntax match brilCharacter /\v'%(\\[0abtnvfr]|.)'/

syntax match brilComment /#.*/ contains=brilDirective,@Spell
syntax match brilDirective /\virsight:\s*ignore%(-file>|\[[^]]*\])/ contained

highlight default link brilVariable Identifier
highlight default link brilNumber Number
highlight default link brilLiteral Constant
highlight default link brilOpcode Keyword
highlight default link brilControl Conditional
highlight default link brilFunction Function
highlight default link brilLabel Label
highlight default link brilType Type
highlight default link brilDeclaration Structure
highlight default link brilImport Include
highlight default link brilString String
highlight default link brilCharacter Character
highlight default link brilComment Comment
highlight default link brilDirective SpecialComment

let b:current_syntax = 'bril'
