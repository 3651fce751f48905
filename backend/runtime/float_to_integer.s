; Truncates an IEEE binary32 number to a 32-bit integer, signed or unsigned alike. The number is
; in `value+1` and up, with its top byte in A. One that does not fit gives any result.

value = frame
sign  = frame + 4

        sta sign
        ldy value+3
        cpy #$80
        rol a
        tax
        tya
        ora #$80
        sta value+3
        ldy #0
        sty value
        txa
        eor #$ff
        sec
        sbc #$ff - (127 + 31)           ; The places to shift right by.
        cmp #32
        bcc test_bytes
        lda #32
whole_byte:
.repeat 3, i
        ldx value+1+i
        stx value+i
.endrepeat
        sty value+3
        sbc #8
test_bytes:
        cmp #8
        bcs whole_byte
        tax
        beq shifted
:       lsr value+3
        ror value+2
        ror value+1
        ror value
        dex
        bne :-
shifted:
        asl sign
        bcc done
.repeat 4, i
        tya
        sbc value+i
        sta value+i
.endrepeat
done:   rts
