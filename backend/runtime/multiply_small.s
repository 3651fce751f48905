; Unsigned LEFT x RIGHT bytes, giving the low RESULT bytes, in as little code as possible.
; It doubles the product and adds `right` for each bit of `left`, from the top.

IS_WHOLE = RESULT = LEFT + RIGHT
right   = frame
product = right + RIGHT - 1             ; Its low byte is in A.
.if IS_WHOLE
left    = product + RIGHT               ; The product grows into the bits that `left` gives up.
.else
left    = product + RESULT
.endif

        sta right
.if RESULT > LEFT                       ; Any other byte is shifted out.
        lda #0
  .repeat RESULT - LEFT - 1, i
        sta product+1+i
  .endrepeat
.endif
        ldx #8 * LEFT
double: asl a
.repeat RESULT - 1, i
        rol product+1+i
.endrepeat
.if .not IS_WHOLE
        asl left
  .repeat LEFT - 1, i
        rol left+1+i
  .endrepeat
.endif
        bcc next
        clc
        adc right
.if RIGHT > 1
        tay
  .repeat RIGHT - 1, i
        lda product+1+i
        adc right+1+i
        sta product+1+i
  .endrepeat
        tya
.endif
.if RESULT > RIGHT
        bcc next
        inc product+RIGHT
  .repeat RESULT - RIGHT - 1, i
        bne next
        inc product+RIGHT+1+i
  .endrepeat
.endif
next:   dex
        bne double
        rts
