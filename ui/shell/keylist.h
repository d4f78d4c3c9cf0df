#pragma once

class QMainWindow;

namespace kindred {

/// Opens a list of the keys that work just now. It is read from the window's menus.
void showKeyList(QMainWindow& window);

} // namespace kindred
