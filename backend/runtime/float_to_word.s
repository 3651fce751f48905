; Truncates an IEEE binary32 number to the low 16 bits of an integer, if it is less than 65536 in
; magnitude. Its low byte cannot matter; the others are `low`, `high` and A. The result is `low` and A.

low  = frame
high = frame + 1
sign = frame + 2

        sta sign
        ldy high
        cpy #$80
        rol a
        sec
        sbc #127 + 15                   ; The places to shift right by, negated.
        tax
        tya
        ora #$80
        bcs shifted
        cpx #<-7
        bcs word
        cpx #<-15
        bcc zero
        bcs :++
:       lsr a
        inx
:       cpx #<-8
        bne :--
        sta low
        lda #0
        beq shifted
zero:   lda #0
        sta low
        rts
word:   lsr a
        ror low
        inx
        bne word
shifted:
        asl sign
        bcc done
        sta high
        lda #0
        sbc low
        sta low
        lda #0
        sbc high
done:   rts
