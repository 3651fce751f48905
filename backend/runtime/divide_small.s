; Unsigned DIVIDEND / DIVISOR bytes, a bit at a time, in as little code as possible.
; The quotient replaces the dividend. The remainder's top byte is in A.

dividend  = frame
divisor   = dividend + DIVIDEND
remainder = divisor + DIVISOR

        sta dividend+DIVIDEND-1
        lda #0
.repeat DIVISOR - 1, i
        sta remainder+i
.endrepeat
        ldx #8 * DIVIDEND
double: asl dividend
.repeat DIVIDEND - 1, i
        rol dividend+1+i
.endrepeat
.repeat DIVISOR - 1, i
        rol remainder+i
.endrepeat
        rol a
.if DIVISOR < DIVIDEND
        bcs subtract
.endif
        cmp divisor+DIVISOR-1
        bcc next
.repeat DIVISOR - 1, i
        bne subtract
        ldy remainder+DIVISOR-2-i
        cpy divisor+DIVISOR-2-i
        bcc next
.endrepeat
subtract:
.if DIVISOR > 1
        tay
  .repeat DIVISOR - 1, i
        lda remainder+i
        sbc divisor+i
        sta remainder+i
  .endrepeat
        tya
.endif
        sbc divisor+DIVISOR-1
        inc dividend
next:   dex
        bne double
        rts
