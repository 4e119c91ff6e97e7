; A loop waits for each command as soon as it has submitted it.
;
; The device idles while the host comes round again. An in-order queue keeps the same order with one wait after the
; loop. The wait is needed if the loop reads the result on the host.
;
; message: the loop waits for `{command}` in every iteration
; help: if the host does not need the result inside the loop, use an in-order queue and wait once after it
; severity: hint
; in: host
; only-near: wait wait_and_throw

((_
  body: (compound_statement
    (expression_statement
      (call_expression
        function: (field_expression
          argument: (call_expression function: (field_expression field: (_) @command))
          field: (field_identifier) @finding))))) @loop
  (#match? @loop "^(for|while)\\b")
  (#any-of? @finding "wait" "wait_and_throw")
  (#match? @command "^(submit|parallel_for|single_task|memcpy|copy|memset|fill)($|<)"))
