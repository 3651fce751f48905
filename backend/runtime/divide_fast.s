; Unsigned DIVIDEND / DIVISOR bytes, as long division by bytes. It skips the leading zero bytes of
; both operands, and has code for each width of divisor, unrolled up to UNROLLED bytes.
; The quotient replaces the dividend. The remainder's low byte is in A, and its other bytes
; replace the divisor's, so those that a narrow divisor leaves alone are already zero.

dividend  = frame
divisor   = dividend + DIVIDEND
remainder = divisor + DIVISOR           ; While dividing, its top byte is in A.
count     = remainder + DIVISOR - 1

; Leaves the quotient's next bit in the carry.
.macro  divide_step width, may_overflow
        .local done
        subtract_if_it_fits width, may_overflow, done
  .if may_overflow
        sec
  .endif
done:
.endmacro

; Turns one byte of the dividend into one byte of the quotient.
.macro  divide_byte digit, width, may_overflow
        .local again
        asl digit
  .if width <= UNROLLED
    .repeat 8
        divide_step width, may_overflow
        rol digit
    .endrepeat
  .else
        ldy #8
    .if width > 1
        sty count
    .endif
again:  divide_step width, may_overflow
        rol digit
    .if width > 1
        dec count
    .else
        dey
    .endif
        bne again
  .endif
.endmacro

.macro  return_remainder width
  .if width > 1
        sta divisor+width-1
    .repeat width - 2, i
        lda remainder+1+i
        sta divisor+1+i
    .endrepeat
        lda remainder
  .endif
        rts
.endmacro

; Turns the dividend's bytes into the quotient's, from byte X down.
.macro  divide_bytes width, may_overflow
        .local again, done
again:  divide_byte {dividend,x}, width, may_overflow
  .if width < DIVIDEND
        dex
        bmi done
        jmp again
  .endif
done:   return_remainder width
.endmacro

; Divides by a divisor of exactly `width` bytes.
.macro  divide_long width
        .local search, found, fits, digits, narrow
        ldx #DIVIDEND - (width)
  .if width < DIVIDEND
search: lda dividend+width-1,x
        bne found
        dex
        bne search
  .endif
found:  ldy #0
        lda dividend,x
        cmp divisor
  .repeat width - 1, i
        lda dividend+1+i,x
        sbc divisor+1+i
  .endrepeat
        bcs fits
  .repeat width, i                      ; The leading bytes are less than the divisor.
        lda dividend+i,x
        sty dividend+i,x
    .if i < width - 1
        sta remainder+i
    .endif
  .endrepeat
        dex
        bpl digits
        return_remainder width
fits:
  .repeat width - 1, i
        lda dividend+1+i,x
        sty dividend+1+i,x
        sta remainder+i
  .endrepeat
        tya
digits:
  .if width = 1 && UNROLLED > 0
        bit divisor
        bpl narrow
        divide_bytes 1, 1
narrow: divide_bytes 1, 0               ; Twice the remainder fits in a byte.
  .else
        divide_bytes width, width < DIVIDEND
  .endif
.endmacro

.macro  try_width width
        .local narrower, chosen
        lda divisor+width-1
        bne chosen
        jmp narrower
chosen: divide_long width
narrower:
.endmacro

.if DIVIDEND = 1
        sta dividend
        lda #0
        divide_byte dividend, 1, 0
        rts

.elseif DIVIDEND = 2                    ; The commonest case keeps its place without X.
  .if DIVISOR = 2
        ldx divisor+1
        beq by_byte
        jmp by_word
  .else
        ldx #0
  .endif
by_byte:
        cmp divisor
        bcs two_digits
        stx dividend+1
        bit divisor
        bmi wide
narrow: divide_byte dividend, 1, 0
        rts
two_digits:
        ldy dividend
        sta dividend
        txa
  .if UNROLLED > 0
        jsr narrow
  .else                                 ; Y counts the steps.
        sty dividend+1
        jsr narrow
        ldy dividend+1
  .endif
        ldx dividend
        stx dividend+1
        sty dividend
        bit divisor
        bpl narrow
wide:   divide_byte dividend, 1, 1
        rts
  .if DIVISOR = 2
by_word:
        ldx #0
        stx dividend+1
        cmp divisor+1
        bcs one_digit
        sta divisor+1
        lda dividend
        stx dividend
        rts
one_digit:
        sta remainder
        txa
        divide_byte dividend, 2, 0
        return_remainder 2
  .endif

.else
        sta dividend+DIVIDEND-1
  .repeat DIVISOR - 1, k
        try_width DIVISOR-k
  .endrepeat
        divide_long 1
.endif

.delmacro divide_step
.delmacro divide_byte
.delmacro return_remainder
.delmacro divide_bytes
.delmacro divide_long
.delmacro try_width
