/* A stand-in for librkllmrt.so with the documented layouts and the documented bad habits.
 *
 * It answers with everything in its cache, a byte a token, so that tests see what it was given and
 * what was left over. Words in the prompt, or in the model's file, make it misbehave. It refuses
 * settings that would spoil an answer. Build with -DVERSION='"1.3.0"' -DINPUT_SIZE=160. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char banner[] = "RKLLM SDK (version: " VERSION " | target: Linux)";
enum { NORMAL, WAITING, FINISH, ERROR };
enum { END_OF_TURN = 0, BYTE_TOKEN = 1000 };

typedef struct {
    int32_t domain;
    int8_t embed_flash, cpus;
    uint32_t cpu_mask;
    uint8_t batch;
    int8_t cross_attention;
    uint8_t reserved[104];
} Extension;

typedef struct {
    const char *path;
    int32_t context, max_tokens, top_k, keep;
    float top_p, temperature, repeat, frequency, presence;
    int32_t mirostat;
    float tau, eta;
    bool skip_special, ignore_end, async;
    Extension extension;
} Param;

typedef struct {
    const char *role;
    bool thinking;
    int type;
    const char *prompt;
    char rest[INPUT_SIZE - 24];
} Input;

typedef struct {
    int mode;
    void *lora, *prompt_cache, *sampling;
    int keep_history;
    int32_t max_tokens;
} Options;

typedef struct {
    const char *text;
    int32_t token;
    void *hidden_and_logits[4];
    float performance[5];
} Result;

typedef struct {
    int (*result)(Result *, void *, int);
    void *others[5];
} Callbacks;

_Static_assert(sizeof(Param) == 184 && offsetof(Param, extension) == 60, "RKLLMParam");
_Static_assert(sizeof(Input) == INPUT_SIZE && offsetof(Input, prompt) == 16, "RKLLMInput");
_Static_assert(sizeof(Options) == 40 && offsetof(Options, max_tokens) == 36, "RKLLMInferParam");
_Static_assert(sizeof(Result) == 72 && sizeof(Callbacks) == 48, "RKLLMResult, RKLLMCallback");

static Param *param; /* kept, not copied */
static Callbacks *callbacks;
static char cache[1 << 16], model[64];
static bool raw;
uint32_t cpu_mask;

Param rkllm_createDefaultParam(void) {
    return (Param){.top_k = 40, .keep = -1, .top_p = 0.9, .temperature = 0.8, .repeat = 1.1, .ignore_end = true};
}

int rkllm_init(void **handle, Param *given, Callbacks *theirs) {
    FILE *file = fopen(given->path, "r");
    if (!file || !fgets(model, sizeof model, file)) return -1;
    fclose(file);
    Extension more = given->extension;
    if (given->top_k != 1 || given->repeat != 1 || given->presence != 0 || given->async) return -1;
    if (given->ignore_end || more.batch != 1 || more.domain != 1 || theirs->others[1] || theirs->others[3]) return -1;
    if (more.cpus < 3 || more.cpus != __builtin_popcount(more.cpu_mask) || strstr(model, "damaged")) return -1;
    if (strstr(model, "crash")) abort();
    param = given, callbacks = theirs, cpu_mask = more.cpu_mask, raw = false;
    *handle = strstr(model, "no handle") ? NULL : cache;
    return 0;
}

int rkllm_set_chat_template(void *handle, const char *system, const char *prefix, const char *postfix) {
    raw = !*system && !*prefix && !*postfix;
    return handle == cache ? 0 : -1;
}

int rkllm_clear_kv_cache(void *handle, int keep_system, int *start, int *end) {
    if (handle != cache || keep_system || start || end || strstr(cache, "STICK")) return -1;
    *cache = 0;
    return 0;
}

static int emit(const char *text, int token, int state) {
    return callbacks->result(&(Result){.text = text, .token = token}, NULL, state);
}

static bool asks(const char *word) { return strstr(cache, word); }

/* Returns whether the caller paused it. */
static bool speak(int most) {
    char pending[5] = "";
    int tokens = 0;
    for (const unsigned char *at = (void *)cache; *at && tokens < most; at++, tokens++) {
        strncat(pending, (const char *)at, 1);
        bool whole = asks("SPLIT") || (at[1] & 0xC0) != 0x80;
        if (emit(whole ? pending : NULL, BYTE_TOKEN + *at, whole ? NORMAL : WAITING) == 1) return true;
        if (whole) *pending = 0;
        if (tokens == 3 && asks("BREAK")) return emit(NULL, -1, ERROR), false;
    }
    if (tokens < most) emit("", END_OF_TURN, NORMAL);
    while (asks("RAMBLE"))
        if (emit("more", BYTE_TOKEN, NORMAL) == 1) return true;
    return false;
}

int rkllm_run(void *handle, Input *input, Options *options, void *userdata) {
    (void)userdata;
    Input copy = *input;
    for (size_t i = 0; i < sizeof copy.rest; i++)
        if (copy.rest[i]) return -1;
    if (handle != cache || copy.type || copy.thinking || strcmp(copy.role, "user")) return -1;
    if (options->mode || options->keep_history || options->sampling || options->prompt_cache) return -1;
    const char *level = getenv("RKLLM_LOG_LEVEL");
    if (level && *level == '2') fputs(copy.prompt, stderr);
    if (!raw) strcat(cache, "[its own template]");
    strncat(cache, copy.prompt, sizeof cache - strlen(cache) - 1);
    if (asks("REFUSE")) return -1; /* and no callback */
    if (asks("MUTE")) return 0;
    if (asks("CRASH")) abort();
    if (asks("HANG")) {
        fclose(fopen(getenv("HANGING"), "w"));
        for (;;) pause();
    }
    if (!speak(options->max_tokens > 0 ? options->max_tokens : param->max_tokens))
        callbacks->result(NULL, NULL, FINISH);
    return 0;
}
