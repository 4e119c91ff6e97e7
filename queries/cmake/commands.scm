; Every command of a CMake file, with its name and each of its arguments.
; The commands that open and close blocks have nodes of their own.

[
  (normal_command)
  (if_command) (elseif_command) (else_command) (endif_command)
  (foreach_command) (endforeach_command)
  (while_command) (endwhile_command)
  (function_command) (endfunction_command)
  (macro_command) (endmacro_command)
] @command

(normal_command (identifier) @name)

[
  (if) (elseif) (else) (endif)
  (foreach) (endforeach)
  (while) (endwhile)
  (function) (endfunction)
  (macro) (endmacro)
] @name

(unquoted_argument) @argument
(quoted_element) @argument.quoted
(bracket_argument_content) @argument.quoted
