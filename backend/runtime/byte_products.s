; Macros that multiply two bytes: a * b = f(a + b) - f(|a - b|), where f(n) = n * n / 4, rounded
; down. Entry n + 1 of `squares_low` and `squares_high` holds f(n).

.if !.definedmacro(index_squares)

; Given `first` in A, leaves the difference in Y, and the sum plus one in the carry and X.
.macro  index_squares first, second
        sec
        sbc second
        bcs :+
        sbc #0
        eor #$ff
:       tay
        lda first
        adc second
        tax
.endmacro

; With the carry set, as it leaves it: the product's low byte goes to `low`, its high byte to A.
.macro  subtract_squares page, low
        lda squares_low+page,x
        sbc squares_low+1,y
        sta low
        lda squares_high+page,x
        sbc squares_high+1,y
.endmacro

.macro  whole_product first, second, low
        index_squares first, second
        bcs :+
        sec
        subtract_squares 0, low
        bcs :++
:       subtract_squares 256, low
:
.endmacro

; Adds the product to the `width` bytes at `sum`, by way of the byte `partial`. `first` is in A.
.macro  add_product first, second, sum, width
        .local done
        whole_product first, second, partial
        tax
        clc
        lda partial
        adc sum
        sta sum
        txa
        adc sum+1
        sta sum+1
  .if width > 2
        bcc done
        inc sum+2
    .repeat width - 3, k
        bne done
        inc sum+3+k
    .endrepeat
  .endif
done:
.endmacro

.endif
