#pragma once

#include "compute/result.h"

#include <functional>

namespace kindred {

/// Sets the process up, calls `work`, prints any error, and returns the exit status.
int runProgram(const std::function<Result<>()>& work);

/// Makes a QApplication that is created afterwards need no display.
void drawOffScreen();

} // namespace kindred
