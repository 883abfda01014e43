// Many small functions from the standard library, with exceptions, virtual calls and destructors.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <regex>
#include <stdexcept>
#include <unordered_map>
#include <vector>

struct Shape {
  virtual ~Shape() { std::puts("gone"); }
  virtual double area() const = 0;
};

struct Square : Shape {
  double side;
  explicit Square(double side) : side(side) {
    if (side < 0) throw std::invalid_argument("negative side");
  }
  double area() const override { return side * side; }
};

int main() {
  std::string text = "the 3 quick foxes saw 14 lazy dogs, and the dogs saw 159 foxes";
  std::regex word("([a-z]+)|(\\d+)");
  std::map<std::string, int> counts;
  std::vector<int> numbers;
  for (std::sregex_iterator at(text.begin(), text.end(), word), end; at != end; ++at)
    if ((*at)[1].matched) counts[at->str()]++;
    else numbers.push_back(std::stoi(at->str()));
  for (auto &[name, count] : counts) std::printf("%s %d\n", name.c_str(), count);

  numbers.push_back(-2);
  std::stable_sort(numbers.begin(), numbers.end(), std::greater<>());
  std::unordered_map<int, std::shared_ptr<Shape>> shapes;
  std::function<void(int)> add = [&](int side) { shapes[side] = std::make_shared<Square>(side); };
  for (int side : numbers) try {
      add(side);
      std::printf("%g\n", shapes.at(side)->area());
    } catch (const std::exception &error) {
      std::puts(error.what());
    }
  std::printf("%d\n", std::accumulate(numbers.begin(), numbers.end(), 0));
}
