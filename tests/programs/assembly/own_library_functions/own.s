        .export _atoi, _toupper

_atoi:
_toupper:
        lda #77
        ldx #0
        rts
