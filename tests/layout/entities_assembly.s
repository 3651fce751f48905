; The entity update in assembly, with the rare cases out of line.
        .export _main
        .forceimport __STARTUP__

COUNT = 32

        .zeropage
sum:    .res 1

        .bss
x_low:  .res COUNT
x_high: .res COUNT
y_low:  .res COUNT
y_high: .res COUNT
dx_low: .res COUNT
dx_high: .res COUNT
dy_low: .res COUNT
dy_high: .res COUNT
timer:  .res COUNT

        .code
_main:  lda #37
        ldx #COUNT-1
fill:   clc
        adc #59
        sta x_low,x
        sta y_low,x
        sta dx_low,x
        sta dy_low,x
        sta timer,x
        dex
        bpl fill
        sta sum

        ldy #250
frame:  ldx #COUNT-1
        clc
update: lda x_low,x
        adc dx_low,x
        sta x_low,x
        lda x_high,x
        adc dx_high,x
        sta x_high,x
        clc
        lda y_low,x
        adc dy_low,x
        sta y_low,x
        lda y_high,x
        adc dy_high,x
        sta y_high,x
        cmp #$C0
        bcs bounce
        lda dy_low,x
        adc #9
        sta dy_low,x
        bcs carry
tick:   dec timer,x
        beq turn
next:   dex
        bpl update
        dey
        bne frame

        ldx #COUNT-1
total:  lda x_high,x
        eor y_high,x
        clc
        adc sum
        sta sum
        dex
        bpl total
        ldx #0
        rts

carry:  inc dy_high,x
        clc
        bcc tick
bounce: lda #$00
        sta dy_low,x
        lda #$FD
        sta dy_high,x
        clc
        bcc tick
turn:   lda #40
        sta timer,x
        sec
        lda #0
        sbc dx_low,x
        sta dx_low,x
        lda #0
        sbc dx_high,x
        sta dx_high,x
        clc
        bcc next
