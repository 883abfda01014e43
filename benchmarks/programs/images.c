/* The stb libraries, with a main that exercises them: it encodes and decodes images, and formats. */
#define STBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>

enum { WIDTH = 61, HEIGHT = 47, CHANNELS = 3 };

static unsigned char file[1 << 17];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(file + length, data, size);
  length += size;
}

static void decode(const char *name) {
  for (int wanted = 1; wanted <= 4; wanted++) {
    int width, height, channels;
    unsigned char *pixels = stbi_load_from_memory(file, length, &width, &height, &channels, wanted);
    unsigned hash = 0;
    for (int i = 0; i < width * height * wanted; i++) hash = hash * 31 + pixels[i];
    char line[100];
    stbsp_sprintf(line, "%-5s %'8d bytes %08x %.4g", name, length, hash, hash / 7.0);
    puts(line);
    stbi_image_free(pixels);
  }
  length = 0;
}

int main(void) {
  static unsigned char pixels[WIDTH * HEIGHT * CHANNELS];
  static float light[WIDTH * HEIGHT * CHANNELS];
  for (int i = 0; i < WIDTH * HEIGHT * CHANNELS; i++) light[i] = (pixels[i] = i * i / 97) / 100.0f;
  stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, CHANNELS, pixels, 0), decode("png");
  stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, CHANNELS, pixels, 80), decode("jpg");
  stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, CHANNELS, pixels), decode("bmp");
  stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, CHANNELS, pixels), decode("tga");
  stbi_write_hdr_to_func(append, 0, WIDTH, HEIGHT, CHANNELS, light), decode("hdr");
}
