; Multiplies floats of ordinary size, in the frame of float.s and with the macros of byte_products.s.
;
; It finds only the top four bytes of the product of the mantissas, and of the three lowest products
; of bytes it takes just the high bytes of two. The true product is then less than 2 below and 3
; above, counting in `guard`, which decides the rounding unless that is near a half. There, and for
; exponents far from the bias, `multiply_any` starts again.

first_lead  = wide                      ; The top bytes of the mantissas, with their leading ones.
second_lead = wide + 1
guard       = wide + 2
mantissa    = wide + 3
partial     = wide + 6
exponent    = sign

; Given the top byte in A, leaves the exponent less 64 there and the carry clear.
.macro  unpack_ordinary operand
        ldx operand+2
        cpx #$80
        rol a
        sec
        sbc #64
        cmp #127
        bcs restart
.endmacro

; Leaves in A the product's high byte, or one more. `one` is in A.
.macro  high_product one, other
        index_squares one, other
        lda squares_high,x
        bcc :+
        lda squares_high+256,x
:       sec
        sbc squares_high+1,y
.endmacro

restart:
        lda second_top
        jmp multiply_any
low_byte_is_zero:
        sta guard
        tax
        jmp middle_byte

float_multiply:
        sta second_top
        unpack_ordinary second
        sta exponent
        txa
        ora #$80
        sta second_lead
        lda first_top
        unpack_ordinary first
        adc exponent
        sta exponent
        txa
        ora #$80
        sta first_lead

; First the products in which the second operand has the lower byte.
        lda second
        beq low_byte_is_zero
        high_product second, first+1
        sta guard
        lda second
        whole_product second, first_lead, partial
        tax
        clc
        lda partial
        adc guard
        sta guard
        bcc middle_byte
        inx
middle_byte:
        stx mantissa
        lda #0
        sta mantissa+1
        sta mantissa+2
        lda second+1
        beq mirror
        add_product second+1, first_lead, mantissa, 2

; Then their mirror images, which in a square are the same again.
mirror: lda first
        cmp second
        bne differing
        ldx first+1
        cpx second+1
        bne differing
        ldx first_lead
        cpx second_lead
        bne differing
        asl guard
  .repeat 3, i
        rol mantissa+i
  .endrepeat
        jmp diagonal
differing:
        tax
        beq first_middle
        ldx second+1
        beq first_low
        high_product first, second+1
        clc
        adc guard
        sta guard
        lda first
        bcc first_low
        inc mantissa
        bne first_low
        inc mantissa+1
first_low:
        add_product first, second_lead, guard, 4
first_middle:
        lda first+1
        beq diagonal
        add_product first+1, second_lead, mantissa, 3

diagonal:
        lda second+1
        beq leads
        add_product second+1, first+1, guard, 4
leads:  lda first_lead
        index_squares first_lead, second_lead
        subtract_squares 256, partial
        tay
        ldx exponent
        inx
        inx
        clc
        lda partial
        adc mantissa+1
        sta mantissa+1
        tya
        adc mantissa+2
        bmi :+
        dex
        asl guard
        rol mantissa
        rol mantissa+1
        rol a
:       tay
        clc
        lda guard
        adc #$84                        ; The carry says to round up.
        and #$f8
        beq near_half
  .repeat 2, i
        lda mantissa+i
        adc #0
        sta first+i
  .endrepeat
        tya
        adc #0
        bcc :+
        inx
:       asl a
        sta first+2
        lda first_top
        eor second_top
        asl a
        txa
        ror a
        ror first+2
        rts

near_half:                              ; With short mantissas ties are common, but nothing is left out.
        lda first
        ora second
        beq exact
        lda first
        ora first+1
        beq exact
        lda second
        ora second+1
        beq exact
        jmp restart
exact:  sty first+2
  .repeat 2, i
        lda mantissa+i
        sta first+i
  .endrepeat
        lda first_top
        eor second_top
        sta sign
        lda guard
        jmp round

.delmacro unpack_ordinary
.delmacro high_product
