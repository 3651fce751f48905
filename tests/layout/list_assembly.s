; The pooled sorted list in assembly. Entry 0 is the head.
        .export _main
        .forceimport __STARTUP__

COUNT = 48

        .zeropage
spare:  .res 1
delay:  .res 1
rounds: .res 1
now:    .res 2
due:    .res 2

        .bss
next:   .res COUNT+1
due_low: .res COUNT+1
due_high: .res COUNT+1

        .code
_main:  lda #37
        sta delay
        lda #250
        sta rounds
        ldx #COUNT
        stx spare
link:   dex
        txa
        sta next+1,x
        bne link
        sta now
        sta now+1

insert: lda delay
        clc
        adc #59
        sta delay
        clc
        adc now
        sta due
        lda now+1
        adc #0
        sta due+1
        lda #0
walk:   tay                     ; Y is the node before X.
        ldx next,y
        beq place
        lda due
        cmp due_low,x
        lda due+1
        sbc due_high,x
        txa
        bcs walk
place:  lda spare
        sta next,y
        tay
        lda next,y
        sta spare
        txa
        sta next,y
        lda due
        sta due_low,y
        lda due+1
        sta due_high,y
        lda spare
        bne insert

        ldx next
        ldy next,x
        sty next
        sta next,x
        stx spare
        lda due_high,x
        sta now+1
        lda due_low,x
        sta now
        dec rounds
        bne insert
        ldx #0
        rts
