; Unsigned 3 x 3 bytes, in the frame of float.s. A zero byte of `left`, which small whole numbers
; have, takes one step rather than eight.

left    = frame
right   = left + 3
product = right + 3

        lda #0
        sta product+3
        sta product+4
        ldx #<-3
each_byte:
        ldy left+3,x
        beq whole_byte
        sty product+3,x
        lsr product+3,x
        ldy #8
each_bit:
        bcc :+
        sta product+5
        clc
.repeat 2, i
        lda product+3+i
        adc right+i
        sta product+3+i
.endrepeat
        lda product+5
        adc right+2
:       ror a
        ror product+4
        ror product+3
        ror product+3,x
        dey
        bne each_bit
next_byte:
        inx
        bne each_byte
        sta product+5
        rts
whole_byte:
        ldy product+3
        sty product+3,x
        ldy product+4
        sty product+3
        sta product+4
        lda #0
        beq next_byte
