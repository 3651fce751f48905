; The step that both kinds of division repeat. Their frames give `divisor` and `remainder`.

; Shifts the carry into the remainder, whose top byte is in A. Subtracts the divisor if it fits, and
; otherwise goes to `done` with the carry clear.
.if !.definedmacro(subtract_if_it_fits)
.macro  subtract_if_it_fits width, may_overflow, done
        .local subtract
  .repeat width - 1, i
        rol remainder+i
  .endrepeat
        rol a
  .if may_overflow
        bcs subtract
  .endif
        cmp divisor+width-1
        bcc done
  .repeat width - 1, i
        bne subtract
        ldy remainder+width-2-i
        cpy divisor+width-2-i
        bcc done
  .endrepeat
subtract:
  .if width > 1
        tay
    .repeat width - 1, i
        lda remainder+i
        sbc divisor+i
        sta remainder+i
    .endrepeat
        tya
  .endif
        sbc divisor+width-1
.endmacro
.endif
