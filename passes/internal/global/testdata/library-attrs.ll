; passes: library-attrs

declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare ptr @strchr(ptr, i32)
declare void @free(ptr) nobuiltin
declare double @strcmp(double)

; fires: known-function
define i64 @length(ptr %text) {
  %n = call i64 @strlen(ptr %text)
  ret i64 %n
}
