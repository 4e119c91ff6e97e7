; A selector asks for one kind of device.
;
; The program then throws on a machine without one, such as a CI runner, and `ONEAPI_DEVICE_SELECTOR` cannot point it
; at another kind.
;
; message: `{finding}` throws on a machine with no such device
; help: use `sycl::default_selector_v`, and choose the device with `ONEAPI_DEVICE_SELECTOR`
; severity: warning
; only-near: gpu_selector_v cpu_selector_v accelerator_selector_v gpu_selector cpu_selector accelerator_selector

([(identifier) (type_identifier)] @finding
  (#any-of? @finding
    "gpu_selector_v" "cpu_selector_v" "accelerator_selector_v"
    "gpu_selector" "cpu_selector" "accelerator_selector"))
