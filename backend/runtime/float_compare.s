; Compares two IEEE binary32 numbers. The second's top byte comes in A. The answer in A is -1 for
; less, 0 for equal, and 1 for greater or unordered.

first  = frame
second = frame + 4

.macro  refuse_nan number
        ora #$80
        cmp #$ff
        bne :+
        lda number
        ora number+1
        cmp #1
        lda number+2
        adc #$7f
        bcs greater
:
.endmacro

        sta second+3
        refuse_nan second
        lda first+3
        refuse_nan first
        lda first+3
        eor second+3
        bmi opposite
.repeat 4, i
        lda first+3-i
        cmp second+3-i
        bne differ
.endrepeat
        lda #0
        rts
opposite:
        lda first+3
        ora second+3
        asl a
.repeat 3, i
        ora first+i
        ora second+i
.endrepeat
        beq done                        ; The two zeros are equal.
        sec
differ: ror a                           ; The carry says that the first is further from zero.
        eor first+3
        bmi greater
        lda #$ff
done:   rts
greater:
        lda #1
        rts

.delmacro refuse_nan
