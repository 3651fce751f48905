; LEFT x RIGHT bytes, giving the low RESULT bytes, with the macros of byte_products.s.
; With LEFT_SIGNED or RIGHT_SIGNED, that operand's top byte is worth 256 less when it is negative.

left    = frame
right   = left + LEFT
product = right + RIGHT                 ; A product of two bytes has its high byte in A.
partial = product + RESULT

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

; Takes `other` off the product's high byte, in A, if `byte` is signed and negative.
.macro  correct_high is_signed, byte, other, sets_carry
  .if is_signed
        bit byte
        bpl :+
    .if sets_carry
        sec
    .endif
        sbc other
:
  .endif
.endmacro

.macro  return_byte_product page
        subtract_squares page, product
        correct_high LEFT_SIGNED, left, right, 0
        correct_high RIGHT_SIGNED, right, left, LEFT_SIGNED
        rts
.endmacro

; Takes `count` bytes off `product`, from byte `place` up.
.macro  take_off bytes, count, place
        sec
  .repeat RESULT - (place), k
        lda product+place+k
    .if k < count
        sbc bytes+k
    .else
        sbc #0
    .endif
        sta product+place+k
  .endrepeat
.endmacro

; Adds the product of two bytes to `product`, from byte `place` up. `first` is in A.
.macro  accumulate first, second, place
  .if place = RESULT - 1
        low_product first, second, product+place
        sta product+place
  .else
        add_product first, second, product+place, RESULT - (place)
  .endif
.endmacro

; Adds byte `i` of the left operand, as unsigned, times byte `j` of the right.
.macro  add_term i, j
        .local general, done
        lda right+j
        beq done
  .if RIGHT_SIGNED && j = RIGHT - 1
        cmp #$ff
        bne general
        take_off left+i, 1, i+j
        jmp done
general:
        accumulate right+j, left+i, i+j
    .if i + RIGHT < RESULT
        bit right+j
        bpl done
        take_off left+i, 1, i+RIGHT
    .endif
  .else
        accumulate right+j, left+i, i+j
  .endif
done:
.endmacro

; Adds byte `i` of the left operand times all of the right, but for the very first product.
.macro  add_row i
        .local skip, general, done
        ldx left+i
  .if LEFT_SIGNED && i = LEFT - 1 && i > 0
        beq skip
        inx
        bne general
        take_off right, RIGHT, i
    .if RIGHT_SIGNED && i + RIGHT < RESULT
        bit right+RIGHT-1
        bpl skip
        inc product+i+RIGHT
    .endif
  .else
        bne general
  .endif
skip:
  .if i = LEFT - 1
        rts
  .else
        jmp done
  .endif
general:
  .repeat RIGHT, j
    .if i + j > 0 && i + j < RESULT
        add_term i, j
    .endif
  .endrepeat
  .if LEFT_SIGNED && i = LEFT - 1
        bit left+i
        bpl done
        take_off right, RIGHT, LEFT
  .endif
done:
.endmacro

.macro  negate bytes
        sec
  .repeat RESULT, k
        lda #0
        sbc bytes+k
        sta bytes+k
  .endrepeat
.endmacro

; An operand as wide as the result may be a small negative number, with no zero bytes to skip.
.macro  negate_if_small operand, width
        .local positive
  .if width = RESULT
        ldx operand+RESULT-1
        inx
        bne positive
        negate operand
        lda right
        jsr positive
        negate product
        rts
positive:
  .endif
.endmacro

        sta right
.if RIGHT = 1
        index_squares right, left
        bcs large
        sec
        return_byte_product 0
large:  return_byte_product 256
.elseif RESULT = 2
        whole_product right, left, product
        correct_high LEFT_SIGNED, left, right, 0
  .if LEFT = 2
        add_cross_product left+1, right, 0
  .endif
        add_cross_product right+1, left, 1
.else
        negate_if_small left, LEFT
        negate_if_small right, RIGHT
        whole_product right, left, product
        sta product+1
        lda #0
  .repeat RESULT - 2, i
        sta product+2+i
  .endrepeat
  .repeat LEFT, i
        add_row i
  .endrepeat
        rts
.endif

.delmacro low_product
.delmacro add_cross_product
.delmacro correct_high
.delmacro return_byte_product
.delmacro take_off
.delmacro accumulate
.delmacro add_term
.delmacro add_row
.delmacro negate
.delmacro negate_if_small
