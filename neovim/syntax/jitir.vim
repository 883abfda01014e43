" JIT IR. Where two items start at one place, Vim takes the later.
if exists('b:current_syntax')
  finish
endif

syntax match jitirOpcode /\v<%(mov|ldar|star|phi|load|store|array|len|fill|copy|call|print|caught)>/
syntax match jitirOpcode /\v<%(f?%(add|sub|mul|div|eq|lt|le)|rem|and|or|xor|sh[lr]|ne|g[te]|ult|not|itof|is)>/
syntax match jitirOpcode /\<new\>/ nextgroup=jitirShape skipwhite
syntax match jitirControl /\v<%(br|ret|throw|guard|else|with|try|endfinally|debugger)>/
syntax match jitirControl /\v<%(jmp|leave|catch|finally)>/ nextgroup=jitirTarget skipwhite
syntax match jitirDeclaration /\v<%(func|declare|local|osr)>/
syntax match jitirLiteral /\v<%(true|false|null)>/
syntax match jitirNumber /\v-?<%(\d+%(\.\d+)?%([eE][-+]?\d+)?|inf|nan)>/
syntax match jitirAccumulator /\<acc\>/
syntax match jitirRegister /%\w\+/
syntax match jitirFunction /@\w\+/
syntax match jitirGlobal /\$\w\+/
syntax match jitirField /\v\.\w+|<\w+\ze\s*:/

syntax match jitirShape /\w\+/ contained
syntax match jitirShape /\v%(<is\s[^,;]+,\s*|<with\s[^;]*\=\s*)@<=<\w+/
syntax match jitirTarget /\w\+/ contained
syntax match jitirTarget /\v%(^\s*br\s[^;]*)@<=<\w+\ze\s*%(,\s*\w+\s*)?%(;|$)/
syntax match jitirLabel /\v%(^\s*|\[\s*)@<=<\w+\ze\s*:/

syntax match jitirComment /;.*/ contains=jitirDirective,@Spell
syntax match jitirDirective /\virsight:\s*ignore%(-file>|\[[^]]*\])/ contained

highlight default link jitirOpcode Keyword
highlight default link jitirControl Conditional
highlight default link jitirDeclaration Structure
highlight default link jitirLiteral Constant
highlight default link jitirNumber Number
highlight default link jitirAccumulator Identifier
highlight default link jitirRegister Identifier
highlight default link jitirFunction Function
highlight default link jitirGlobal Identifier
highlight default link jitirField Identifier
highlight default link jitirShape Type
highlight default link jitirTarget Label
highlight default link jitirLabel Label
highlight default link jitirComment Comment
highlight default link jitirDirective SpecialComment

let b:current_syntax = 'jitir'
