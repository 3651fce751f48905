; Puts back each marked stash that the jump will pass over, innermost first, and then goes on to
; the library's longjmp. A jump buffer starts with the C stack pointer and the hardware one.

        .import _longjmp
        .importzp ptr1, ptr2, ptr3, ptr4, tmp1

value  = ptr1
buffer = ptr2
cursor = ptr3
home   = ptr4
count  = tmp1

        sta value
        stx value+1
        ldy #1
:       lda (c_stack),y
        sta a:buffer,y
        lda a:c_stack,y
        sta a:cursor,y
        dey
        bpl :-
; Interrupts must not push onto the parts of the hardware stack that come back.
        ldy #2
        lda (buffer),y
        tax
        txs

scan:   ldy #0
        lda cursor
        cmp (buffer),y
        iny
        lda cursor+1
        sbc (buffer),y
        bcc look
        lda value
        ldx value+1
        jmp _longjmp

look:   lda (cursor),y
        cmp #>SIGNATURE
        bne next
        dey
        lda (cursor),y
        cmp #<SIGNATURE
        bne next
        ldy #2
        lda cursor
        clc
        adc #4
        eor (cursor),y
        bne next
        iny
        lda cursor+1
        adc #0
        eor (cursor),y
        bne next

        tay
        sta (cursor),y
        ldy #4
        lda (cursor),y
        sta home
        iny
        lda (cursor),y
        sta home+1
        iny
        lda (cursor),y
        sta count
        tya
        sec
        adc cursor
        sta cursor
        bcc :+
        inc cursor+1
:       ldy #0
:       lda (cursor),y
        sta (home),y
        iny
        cpy count
        bne :-
        beq scan

next:   inc cursor
        bne scan
        inc cursor+1
        jmp scan
