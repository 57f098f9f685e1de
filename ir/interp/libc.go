package interp

import "strings"

// A knownFunc is a function of the C or C++ library that optimisers know by name, and so may give attributes.
type knownFunc struct {
	pure      bool  // it only reads
	unwinds   bool  // it may throw
	rewritten bool  // a call may become other code, in ways that no model covers
	reads     uint8 // a bit for each parameter through which it only reads
	accesses  uint8 // a bit for each parameter that must point at something
}

var knownFuncs = func() map[string]*knownFunc {
	funcs := map[string]*knownFunc{}
	add := func(traits knownFunc, names string) {
		for name := range strings.FieldsSeq(names) {
			funcs[name] = &traits
		}
	}
	add(knownFunc{}, `clearerr closedir ctermid execl execle execlp execv execve execvp execvpe fclose fdopen feof fflush fgetc fgetpos fgets
		fileno flockfile fork fread fscanf fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile getc
		getchar getitimer getlogin_r gets gettimeofday mktime pclose posix_memalign pread pwrite read rewind setbuf setitimer
		setvbuf strtok strtok_r strxfrm times tmpfile uname ungetc vfprintf vfscanf write exit _Exit abort _IO_getc _IO_putc
		_ZSt9terminatev cxa_guard_abort cxa_guard_acquire cxa_guard_release atomic_load atomic_store memset_pattern16 lgamma
		nextafter nexttoward`)
	add(knownFunc{reads: 1}, `access chmod chown fopen lchown lstat mkdir open opendir perror popen readlink realpath remove rename rmdir scanf sscanf
		stat statvfs system unlink unsetenv utime utimes getpwnam vprintf vscanf vsscanf`)
	add(knownFunc{unwinds: true}, `qsort cxa_throw`)
	add(knownFunc{pure: true}, `ferror getenv strcasecmp strncasecmp strcoll`)
	add(knownFunc{pure: true, rewritten: true}, `htonl htons ntohl ntohs wcslen nan cabs ilogb`)
	add(knownFunc{pure: true, rewritten: true, accesses: 1}, `atof atoi atol atoll`)
	add(knownFunc{rewritten: true}, `strlcat strlcpy strndup vsnprintf vsprintf iprintf siprintf fiprintf frexp modf remquo scalbn scalbln
		sincos sinpi cospi sincospi_stret aligned_alloc memalign valloc pvalloc reallocf reallocarray cxa_atexit atexit`)
	add(knownFunc{rewritten: true, accesses: 1}, `strdup strtod strtof strtol strtold strtoll strtoul strtoull`)
	add(knownFunc{accesses: 1}, `printf`)
	add(knownFunc{accesses: 2}, `fprintf`)
	add(knownFunc{accesses: 3}, `sprintf`)
	add(knownFunc{accesses: 4}, `snprintf`)
	return funcs
}()

// knownFuncOf returns nil for a function that optimisers know nothing of.
func knownFuncOf(symbol string) *knownFunc {
	name := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(symbol, "__isoc99_"), "__isoc23_"), "__")
	if strings.HasSuffix(name, "_chk") && name != symbol {
		return &knownFunc{rewritten: true}
	}
	for _, suffix := range [...]string{"", "64", "_unlocked", "f", "l"} {
		if base, ok := strings.CutSuffix(name, suffix); ok && knownFuncs[base] != nil {
			return knownFuncs[base]
		}
	}
	for _, operator := range [...]string{"_Znw", "_Zna", "_Zdl", "_Zda", "??2@", "??3@", "??_U@", "??_V@"} {
		if strings.HasPrefix(symbol, operator) {
			return &knownFunc{unwinds: true, rewritten: true}
		}
	}
	if _, modelled := libraryFuncs[symbol]; modelled || mathName(symbol) != "" {
		return &knownFunc{}
	}
	return nil
}
