/* Other stb libraries, which nothing was tuned on: hash tables, a lexer, a packer, noise, DXT. */
#include <stdio.h>
#include <string.h>
#define STB_DS_IMPLEMENTATION
#define STB_C_LEXER_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_ds.h>
#include <stb/stb_dxt.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_perlin.h>
#include <stb/stb_rect_pack.h>

static unsigned hash_of(const unsigned char *bytes, int count) {
  unsigned hash = 0;
  while (count--) hash = hash * 31 + *bytes++;
  return hash;
}

int main(void) {
  struct { char *key; int value; } *counts = 0;
  const char *source = "int f(int x) { return x < 2 ? 1.5e3 : f(x - 0x1f) + \"s\"[x]; }";
  char store[256];
  stb_lexer lexer;
  sh_new_strdup(counts);
  stb_c_lexer_init(&lexer, source, source + strlen(source), store, sizeof store);
  while (stb_c_lexer_get_token(&lexer))
    if (lexer.token == CLEX_id) {
      int seen = shget(counts, lexer.string);
      shput(counts, lexer.string, seen + 1);
    }
  for (int i = 0; i < shlen(counts); i++) printf("%s %d\n", counts[i].key, counts[i].value);

  stbrp_context packer;
  stbrp_node nodes[128];
  stbrp_rect rects[40] = {0};
  for (int i = 0; i < 40; i++) rects[i].w = 3 + i * 7 % 19, rects[i].h = 2 + i;
  stbrp_init_target(&packer, 128, 128, nodes, 128);
  stbrp_pack_rects(&packer, rects, 40);
  for (int i = 0; i < 40; i += 9) printf("%d,%d\n", rects[i].x, rects[i].y);

  unsigned char noise[32 * 32 * 4], small[4 * 4 * 4], block[16];
  for (int i = 0; i < sizeof noise; i++)
    noise[i] = 128 + 60 * stb_perlin_fbm_noise3(i % 128 / 17.0f, i / 999.0f, 0.5f, 2, 0.5f, 3);
  stbir_resize_uint8_srgb(noise, 32, 32, 0, small, 4, 4, 0, 4, 3, 0);
  stb_compress_dxt_block(block, small, 1, STB_DXT_HIGHQUAL);
  printf("%08x %08x\n", hash_of(small, sizeof small), hash_of(block, sizeof block));
}
