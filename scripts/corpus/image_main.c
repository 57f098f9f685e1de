/* Link with stb_image.ll. It paints a picture, encodes it in several formats, and decodes each many times. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 192, HEIGHT = 128, CHANNELS = 3, SAMPLES = WIDTH * HEIGHT * CHANNELS, REPEATS = 30 };

static unsigned char picture[SAMPLES], encoded[2 * SAMPLES];
static int length;

static void append(void *unused, void *data, int size) {
  memcpy(encoded + length, data, size);
  length += size;
}

static void decode(const char *format, int tolerance) {
  long error = 0;
  int width = 0, height = 0, channels = 0;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    unsigned char *decoded = stbi_load_from_memory(encoded, length, &width, &height, &channels, CHANNELS);
    if (!decoded) exit(1);
    for (int i = repeat; i < SAMPLES; i += REPEATS) error += abs(decoded[i] - picture[i]);
    stbi_image_free(decoded);
  }
  printf("%s: %d x %d x %d, %s\n", format, width, height, channels, error <= (long)tolerance * SAMPLES ? "right" : "wrong");
  length = 0;
}

int main(void) {
  for (int i = 0; i < SAMPLES; i++) {
    int channel = i % CHANNELS, x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH;
    picture[i] = x * y / 160 + channel * 20 + (x / 16 + y / 16) % 2 * 40;
  }
  stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture, 0);
  decode("png", 0);
  stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture);
  decode("bmp", 0);
  stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture);
  decode("tga", 0);
  stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture, 90);
  decode("jpeg", 2);
}
