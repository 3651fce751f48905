        .export _attempt, _give_up
        .import _fail, _start, _longjmp, _set_jump, pushax

.bss
buffer: .res 5

.code
_attempt:
        lda #<buffer
        ldx #>buffer
        jsr set
        cmp #0
        bne done
        jsr _fail
done:   rts
set:    jmp (_set_jump)

; Names `start`, so that `outer` too may be entered from here.
_give_up:
        lda _start
        lda #<buffer
        ldx #>buffer
        jsr pushax
        lda #1
        ldx #0
        jmp _longjmp
