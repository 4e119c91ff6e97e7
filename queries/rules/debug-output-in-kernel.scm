; Device code calls `printf`, in any of its spellings.
;
; Printing from a kernel serialises its work-items and keeps the compiler from optimising around the call. It is
; nearly always left over from debugging.
;
; message: `{finding}` is called in device code
; help: remove the call, or put it behind a debugging macro
; severity: warning
; in: device
; only-near: printf

(call_expression
  function: [(identifier) (qualified_identifier)] @finding
  (#match? @finding "(^|::)printf$"))
