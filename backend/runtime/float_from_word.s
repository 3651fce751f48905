; Converts a 16-bit integer, signed if SIGNED, to IEEE binary32. Its high byte comes in A and its low
; byte in `low`. The result's low byte is always zero; the others are `low`, `high` and A.

low  = frame
high = frame + 1
sign = frame + 2

.if SIGNED
        sta sign
        tay
        bpl positive
        sec
        lda #0
        sbc low
        sta low
        lda #0
        sbc sign
positive:
.endif
        ldx #127 + 16
        tay
        bne normalise
        ldx #127 + 8
        lda low
        sty low
        beq done
normalise:
        dex
        asl low
        rol a
        bcc normalise                   ; Until the leading one falls out.
        sta high
.if SIGNED
        asl sign
.else
        clc
.endif
        txa
        ror a
        ror high
        ror low
        rts
done:   sta high
        rts
