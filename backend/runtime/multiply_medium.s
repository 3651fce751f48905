; Unsigned LEFT x RIGHT bytes, giving the low RESULT bytes, without tables. It adds `right` for
; each bit of `left`, from the bottom, and stops after the highest bit that is set.

left    = frame
right   = left + LEFT
product = right + RESULT - 1            ; Its low byte is in A.

        sta right
.if LEFT = RIGHT && LEFT > 1            ; The smaller operand has fewer bits to visit.
        lda right+RIGHT-1
        cmp left+LEFT-1
        bcs ordered
  .repeat LEFT, i
        lda left+i
        ldx right+i
        sta right+i
        stx left+i
  .endrepeat
ordered:
.endif
        lda #0
.repeat RESULT - RIGHT, i
        sta right+RIGHT+i
.endrepeat
.repeat RESULT - 1, i
        sta product+1+i
.endrepeat
        beq halve

add:    clc
        adc right
.if RESULT > 1
        tax
  .repeat RESULT - 1, i
        lda product+1+i
        adc right+1+i
        sta product+1+i
  .endrepeat
        txa
.endif
double: asl right
.repeat RESULT - 1, i
        rol right+1+i
.endrepeat
halve:  lsr left+LEFT-1
.repeat LEFT - 1, i
        ror left+LEFT-2-i
.endrepeat
        bcs add
        bne double
.repeat LEFT - 1, i
        ldx left+1+i
        bne double
.endrepeat
        rts
