        .import _sprites
        .importzp ptr1
        .export _sprite_byte, _partner_byte

_sprite_byte:
        tay
        lda _sprites,y
        ldx #0
        rts

; Reads from the first sprite's partner.
_partner_byte:
        tay
        lda _sprites+3
        sta ptr1
        lda _sprites+4
        sta ptr1+1
        lda (ptr1),y
        ldx #0
        rts
