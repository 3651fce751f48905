; Unsigned LEFT x RIGHT bytes, giving the low RESULT bytes, from products of single bytes:
; a * b = f(a + b) - f(|a - b|), where f(n) = n * n / 4, rounded down.
; Entry n + 1 of `squares_low` and `squares_high` holds f(n).

left    = frame
right   = left + LEFT
product = right + RIGHT                 ; A product of two bytes has its high byte in A.
partial = product + RESULT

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

; Leaves in A the low byte of the product, plus `sum`.
.macro  low_product first, second, sum
        index_squares first, second
        lda squares_low,x
        bcc :+
        lda squares_low+256,x
:       sec
        sbc squares_low+1,y
        clc
        adc sum
.endmacro

; Adds `high` * `low` to A. A small number's high byte is 0 or -1, and needs no table.
.macro  add_cross_product high, low, is_last
        .local general, done
        ldx high
        beq done
        inx
        bne general
        sec
        sbc low
  .if is_last
done:   rts
  .else
        jmp done
  .endif
general:
        sta product+1
        lda high
        low_product high, low, product+1
  .if is_last
        rts
  .else
done:
  .endif
.endmacro

; Adds the product of two bytes to `product`, from byte `place` up.
.macro  accumulate first, second, place
        .local done
        lda second
        beq done
        lda first
        beq done
  .if place = RESULT - 1
        low_product first, second, product+place
        sta product+place
  .else
        whole_product first, second, partial
        tax
        clc
        lda partial
        adc product+place
        sta product+place
        txa
        adc product+place+1
        sta product+place+1
    .if place + 2 < RESULT
        bcc done
        inc product+place+2
      .repeat RESULT - (place) - 3, k
        bne done
        inc product+place+3+k
      .endrepeat
    .endif
  .endif
done:
.endmacro

        sta right
.if RIGHT = 1
        index_squares right, left
        bcs large
        sec
        subtract_squares 0, product
        rts
large:  subtract_squares 256, product
        rts
.elseif RESULT = 2
        whole_product right, left, product
  .if LEFT = 2
        add_cross_product left+1, right, 0
  .endif
        add_cross_product right+1, left, 1
.else
        whole_product right, left, product
        sta product+1
        lda #0
  .repeat RESULT - 2, i
        sta product+2+i
  .endrepeat
  .repeat LEFT, i
    .repeat RIGHT, j
      .if i + j > 0 && i + j < RESULT
        accumulate left+i, right+j, i+j
      .endif
    .endrepeat
  .endrepeat
        rts
.endif

.delmacro index_squares
.delmacro subtract_squares
.delmacro whole_product
.delmacro low_product
.delmacro add_cross_product
.delmacro accumulate
