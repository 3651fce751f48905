; IEEE binary32 arithmetic, rounded to nearest with ties to even. Every NaN comes out as $7fc00000.
; ADDS, MULTIPLIES, DIVIDES and CONVERTS choose the routines; other files give `multiply_mantissas`
; and `float_multiply`. The operands are `first` and `second`, but for their top bytes: the first's is
; in `first_top` and the second's in A. The result is in `first`, with its top byte in A.

first      = frame
second     = frame + 3
wide       = frame + 6                  ; A product or quotient of mantissas, in six bytes.
first_top  = frame + 13                 ; Unpacked, an exponent of two bytes.
sign       = frame + 15                 ; In bit 7.
second_top = frame + 16

IS_ZERO     = 1
IS_INFINITE = 2                         ; A NaN is both.

; Shifts a mantissa right into A, whose last bit remembers any that falls out.
.macro  halve_keeping_rest mantissa, shift
        shift mantissa+2
        ror mantissa+1
        ror mantissa
        ror a
        bcc :+
        ora #1
:
.endmacro

.if ADDS
float_subtract:
        eor #$80
float_add:
        sta second_top
        ldy second+2
        cpy #$80
        rol a
        sta wide                        ; The second exponent. The first goes to X.
        lda first_top
        sta sign
        ldy first+2
        cpy #$80
        rol a
        tax
        cpx wide
        bcc exchange
        bne prepare
        lda first
        cmp second
        lda first+1
        sbc second+1
        tya
        sbc second+2
        bcs prepare
exchange:                               ; Make the first the greater in magnitude.
  .repeat 3, i
        lda first+i
        ldy second+i
        sty first+i
        sta second+i
  .endrepeat
        lda wide
        stx wide
        tax
        lda second_top
        sta sign
prepare:
        cpx #$ff
        beq add_to_infinity
        lda wide
        beq add_tiny
        lda second+2
        ora #$80
        sta second+2
complete_first:
        lda first+2
        ora #$80
        sta first+2
align:  txa
        sec
        sbc wide
        beq aligned
        tay
        and #$f8
        bne far_apart
:       lsr second+2                    ; So short a shift loses nothing.
        ror second+1
        ror second
        ror a
        dey
        bne :-
        beq aligned

add_to_infinity:
        lda first+2
        asl a
        ora first+1
        ora first
        bne :+
        cpx wide
        bne :++
        lda first_top
        eor second_top
        bpl :++
:       jmp not_a_number
:       jmp infinity

add_tiny:                               ; A subnormal has exponent 1 and no leading one.
        inc wide
        txa
        bne complete_first
        inx
        bne align

far_apart:
        cpy #26
        lda #0
        bcc align_byte
        jmp pack
align_byte:
        cmp #1
        lda second
        bcc :+
        ora #1
:       pha
        lda second+1
        sta second
        lda second+2
        sta second+1
        lda #0
        sta second+2
        tya
        sec
        sbc #8
        tay
        pla
        cpy #0
        beq aligned
        cpy #8
        bcs align_byte
align_bit:
        halve_keeping_rest second, lsr
        dey
        bne align_bit
aligned:
        tay
        lda first_top
        eor second_top
        bmi difference
        clc
  .repeat 3, i
        lda first+i
        adc second+i
        sta first+i
  .endrepeat
        tya
        bcc round
        halve_keeping_rest first, ror
        inx
        cpx #$ff
        bne round
        beq infinity

difference:
        tya
        eor #$ff
        clc
        adc #1
        tay
  .repeat 3, i
        lda first+i
        sbc second+i
        sta first+i
  .endrepeat
        tya
        bit first+2
        bmi round
        ora first
        ora first+1
        ora first+2
        bne :+
        rts
:       tya
.endif

; From here the mantissa is in `first` and the exponent in X. A holds the next eight bits, the last
; of which is set if any further one is.
.if ADDS || CONVERTS
normalise:
        bit first+2
        bmi round
:       cpx #1
        beq round
        dex
        asl a
        rol first
        rol first+1
        rol first+2
        bpl :-
.endif
round:  cmp #$80
        bcc pack
        bne round_up
        lda first
        lsr a
        bcc pack
round_up:
        inc first
        bne pack
        inc first+1
        bne pack
        inc first+2
        bne pack
        inx
        ror first+2                     ; The carry is still set.
pack:   txa
        asl first+2
        bcs :+
        lda #0
:       asl sign
        ror a
        ror first+2
        rts

.if ADDS || MULTIPLIES || DIVIDES
infinity:
        lda sign
        ora #$7f
        ldx #$80
        bne fill
not_a_number:
        lda #$7f
        ldx #$c0
fill:   stx first+2
        ldx #0
        stx first+1
        stx first
        rts
.endif

.if CONVERTS                            ; The integer's bytes are `second`, `first`, `first+1` and A.
float_from_signed:
        sta sign
        tay
        bpl from_magnitude
        sec
        lda #0
        sbc second
        sta second
  .repeat 2, i
        lda #0
        sbc first+i
        sta first+i
  .endrepeat
        lda #0
        sbc sign
        jmp from_magnitude
float_from_unsigned:
        lsr sign
from_magnitude:
        ldx #127 + 31
        tay
        bne from_leading_byte
        ldx #127 + 23
        ldy first+1
        bne from_three
        ldx #127 + 15
        ldy first
        bne from_two
        ldx #127 + 7
        ldy second
        sta second
        bne from_leading_byte
        sta first+2
        rts
from_three:
        lda first
        sta first+1
        lda second
        sta first
        jmp from_short
from_two:
        sta first
        lda second
        sta first+1
from_short:
        lda #0
        sta second
from_leading_byte:
        sty first+2
        lda second
        jmp normalise
.endif

.if MULTIPLIES || DIVIDES
; Gives the class of the operand at offset X, whose exponent is 0 or 255. A subnormal is
; normalised, and its exponent goes below 1.
classify:
        lda first+2,x
        and #$7f
        sta first+2,x
        ora first+1,x
        ora first,x
        ldy first_top,x
        beq :+
        cmp #1
        lda #IS_INFINITE
        adc #0
        rts
:       tay
        bne :++
        lda #IS_ZERO
        rts
:       dec first_top,x
        lda #$ff
        sta first_top+1,x
:       asl first,x
        rol first+1,x
        rol first+2,x
        bpl :--
        lda #0
        rts

.macro  unpack_operand offset
        lda first+2+offset
        cmp #$80
        ora #$80
        sta first+2+offset
        rol first_top+offset
        lda #0
        sta first_top+1+offset
        ldx first_top+offset
        inx
        cpx #2
        bcs :+
        ldx #offset
        jsr classify
:
.endmacro

; Leaves the first operand's class in `wide` and the second's in A.
unpack: sta second_top
        eor first_top
        sta sign
        unpack_operand 0
        sta wide
        unpack_operand 3
        rts

.delmacro unpack_operand

special:                                ; The result's class is in A.
        cmp #IS_INFINITE
        bcc zero
        bne :+
        jmp infinity
:       jmp not_a_number
zero:   lda sign
        and #$80
        ldx #0
        jmp fill
.endif

.if MULTIPLIES
multiply_any:                           ; Of any two floats, subnormal or special too.
        jsr unpack
        ora wide
        bne special
        jsr multiply_mantissas
        clc
        lda first_top
        adc second_top
        tax
        lda first_top+1
        adc second_top+1
        tay
        txa
        sec
        sbc #127 - 1                    ; The bias, but a product has two bits before its point.
        tax
        bcs :+
        dey
:       lda wide
        ora wide+1
  .if DIVIDES
        jmp from_wide
  .endif
.endif

.if DIVIDES
float_divide:
        jsr unpack
        lsr a                           ; Dividing by zero is like multiplying by infinity.
        bcc :+
        ora #IS_INFINITE
:       ora wide
        bne special
        lda #$40                        ; Each byte of the quotient is full when its 1 falls out.
        sta wide+2
        lda #1
        sta wide+3
        sta wide+4
        sta wide+5
        ldx #3
        lda first+2
        bne compare
double: asl first
        rol first+1
        rol a
        bcs subtract
compare:
        cmp second+2
        bcc record
        bne subtract
        ldy first+1
        cpy second+1
        bcc record
        bne subtract
        ldy first
        cpy second
        bcc record
subtract:
        tay
  .repeat 2, i
        lda first+i
        sbc second+i
        sta first+i
  .endrepeat
        tya
        sbc second+2
        sec
record: rol wide+2,x
        bcc double
        dex
        bpl double
        ora first+1
        ora first
        sta wide
        lda wide+2
        lsr a
        ror a
        ror a
        sta wide+2
        sec
        lda first_top
        sbc second_top
        tax
        lda first_top+1
        sbc second_top+1
        tay
        txa
        clc
        adc #127
        tax
        bcc :+
        iny
:       lda wide
.endif

.if MULTIPLIES || DIVIDES
; The mantissa is in `wide+2` and up, with its leading one in the top bit or the next. The
; exponent is in X and Y, and A is not zero if any lower bit is set.
from_wide:
        cmp #1
  .repeat 3, i
        lda wide+3+i
        sta first+i
  .endrepeat
        lda wide+2
        bcc :+
        ora #1
:       bit first+2
        bmi check_range
        asl a
        rol first
        rol first+1
        rol first+2
        cpx #0
        bne :+
        dey
:       dex
check_range:
        cpy #0
        bmi underflow
        bne overflow
        cpx #0
        beq denormalise
        cpx #$ff
        beq overflow
        jmp round
overflow:
        jmp infinity
underflow:
        cpx #<-32
        bcs denormalise
        jmp zero
denormalise:
        halve_keeping_rest first, lsr
        inx
        cpx #1
        bne denormalise
        jmp round
.endif

.delmacro halve_keeping_rest
