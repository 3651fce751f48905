; A second thread has the lowest quarter of the hardware stack, and a C stack of its own.
; Nothing is swapped but the two stack pointers, of which cc65's lies just below sreg.
        .export _spawn, _yield
        .import _second_thread
        .importzp sreg

c_pointer = sreg - 2

.bss
other_hardware: .res 1
other_pointer:  .res 2
other_stack:    .res 256
other_top:

.code
_spawn: lda #>(_second_thread - 1)
        sta $013F
        lda #<(_second_thread - 1)
        sta $013E
        lda #$3D
        sta other_hardware
        lda #<other_top
        sta other_pointer
        lda #>other_top
        sta other_pointer+1
        rts

_yield: lda other_hardware
        beq alone
        tsx
        stx other_hardware
        tax
        txs
        ldx #1
swap:   lda c_pointer,x
        ldy other_pointer,x
        sta other_pointer,x
        sty c_pointer,x
        dex
        bpl swap
alone:  rts
