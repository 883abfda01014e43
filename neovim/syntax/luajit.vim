" LuaJIT's -jdump listings: trace events, bytecode, IR and machine code.
" Where two items start at one place, Vim takes the later.
if exists('b:current_syntax')
  finish
endif

syntax match luajitHeading /^---- TRACE / nextgroup=luajitTrace,luajitEvent
syntax match luajitTrace /\d\+/ contained nextgroup=luajitEvent skipwhite
syntax match luajitEvent /\a\+/ contained nextgroup=luajitDetail skipwhite
syntax match luajitDetail /\S.*/ contained contains=luajitComment

syntax match luajitBytecode /\v^\d{4,} [ .]*\u.*/ contains=luajitCount,luajitOffset,luajitMnemonic,luajitComment
syntax match luajitCount /-\=\<\d\+/ contained
syntax match luajitOffset /\v^\d+|\=\> \d+|-\>\w+/ contained
syntax match luajitMnemonic /\<\u\w*/ contained

syntax match luajitMachineCode /\v^\x{8,}  \l.*|^-\>LOOP:/ contains=luajitCodeAddress,luajitOffset
syntax match luajitCodeAddress /^\x\+/ contained nextgroup=luajitMachineOpcode skipwhite
syntax match luajitMachineOpcode /\w\+/ contained

" An instruction: reference, the columns before the opcode, opcode, operands.
syntax match luajitResult /\v^\d{4,}\ze [^;"]{-,10}<\l\w\w? +\u/ nextgroup=luajitColumns
syntax match luajitColumns /\v.{-}<\l\w\w? +\ze\u/ contained contains=luajitRegister,luajitType,luajitGuard,luajitSunk nextgroup=luajitOpcode
syntax match luajitRegister /\v<\l\w*|\[\x+\]/ contained
syntax match luajitType /\v<\l\w\w?\ze +\u/ contained
syntax match luajitGuard />/ contained
syntax match luajitSunk /{\w\+}\|}/ contained
syntax match luajitOpcode /\u\w*/ contained nextgroup=luajitOperands
syntax match luajitLoop /\v^\d{4,} -+ LOOP -+/ contains=luajitReference
syntax match luajitSnapshot /\v^\.{4}\s+SNAP>/ contains=luajitUnchanged nextgroup=luajitOperands

syntax match luajitOperands /.\+/ contained contains=@luajitOperand
syntax cluster luajitOperand contains=luajitName,luajitLiteral,luajitReference,luajitNumber,luajitCallee,luajitAddress,luajitUnchanged,luajitString,luajitComment
syntax match luajitName /\<\h[[:alnum:]_.]*/ contained
syntax match luajitLiteral /\v<%(nil|true|false|NULL|bias)>/ contained
syntax match luajitReference /\v<\d{4,}>/ contained
syntax match luajitNumber /\v[-+]%(inf|[0-9.]+%(e[-+]?\d+)?U?L*)|[#@]\d+|<nan>/ contained
syntax match luajitCallee /\v[^ |]+:\w+|<\h\w*\ze\s+\(/ contained
syntax match luajitAddress /\v[{[]0x\x+[]}]|<0x\x+/ contained
syntax match luajitUnchanged /----\|^\.\.\.\./ contained
" Quotes inside a string are not escaped, so it runs to the last one.
syntax match luajitString /\v".*"%(\~|:\d+)?/ contained

syntax match luajitComment /\S\@1<!;.*/ contains=luajitDirective
syntax match luajitDirective /\virsight:\s*ignore%(-file>|\[[^]]*\])/ contained

highlight default link luajitHeading Structure
highlight default link luajitTrace Function
highlight default link luajitEvent Conditional
highlight default link luajitDetail String
highlight default link luajitCount Number
highlight default link luajitOffset Label
highlight default link luajitMnemonic Keyword
highlight default link luajitCodeAddress Comment
highlight default link luajitMachineOpcode Keyword
highlight default link luajitResult Identifier
highlight default link luajitRegister Identifier
highlight default link luajitType Type
highlight default link luajitGuard Conditional
highlight default link luajitSunk StorageClass
highlight default link luajitOpcode Keyword
highlight default link luajitLoop Conditional
highlight default link luajitSnapshot Conditional
highlight default link luajitName Identifier
highlight default link luajitLiteral Constant
highlight default link luajitReference Identifier
highlight default link luajitNumber Number
highlight default link luajitCallee Function
highlight default link luajitAddress Comment
highlight default link luajitUnchanged Comment
highlight default link luajitString String
highlight default link luajitComment Comment
highlight default link luajitDirective SpecialComment

let b:current_syntax = 'luajit'
