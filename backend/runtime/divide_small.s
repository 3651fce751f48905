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
        subtract_if_it_fits DIVISOR, DIVISOR < DIVIDEND, next
        inc dividend
next:   dex
        bne double
        rts
