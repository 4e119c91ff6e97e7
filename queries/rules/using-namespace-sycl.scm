; `using namespace sycl` stands at file scope.
;
; The namespace has its own `queue`, `range`, `min`, `max`, `sqrt`, `free` and `byte`. Once it is opened for a whole
; file, an unqualified name may become ambiguous or quietly pick the other function.
;
; message: `{finding}` opens the namespace for the rest of the file, and for any file that includes it
; help: write `sycl::` before each name, or move the directive into the function that needs it
; severity: warning
; only-near: using

(translation_unit
  (using_declaration "namespace" [(identifier) (qualified_identifier)] @name) @finding
  (#match? @name "^(::)?(cl::)?sycl$"))

(translation_unit
  (preproc_ifdef
    (using_declaration "namespace" [(identifier) (qualified_identifier)] @name) @finding)
  (#match? @name "^(::)?(cl::)?sycl$"))
