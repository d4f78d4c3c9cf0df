#pragma once

#include "ui/gallery/galleryview.h"
#include "ui/shell/mainwindow.h"

class QDialog;

namespace kindred::test {

/// The real window, and the things that a person does to it.
class Desk {
public:
    Desk();

    template <typename Widget = QWidget>
    Widget& find(const char* name) const
    {
        auto* widget = m_window.findChild<Widget*>(name);
        if (widget == nullptr) {
            throw std::runtime_error(std::string("The window has no ") + name);
        }
        return *widget;
    }

    /// Opens the sidebar's tab or the filters that hold the widget.
    QWidget& reveal(const char* name) const;

    MainWindow& window() { return m_window; }
    Workspace& workspace() { return m_workspace; }
    GalleryView& gallery() const { return find<GalleryView>("gallery"); }
    /// The paths of the images in the gallery's cells.
    QStringList shown() const;
    QString text(const char* label) const;
    /// Opens the notes on the result, reads them in their order, and closes them.
    QStringList notes();

    void drop(const QString& path);
    void clickImage(const QString& path, Qt::KeyboardModifiers modifiers = {});
    /// The columns are name, count, reference and truth.
    void clickFolder(const QString& name, int column) const;
    void clickTool(const char* name);
    /// Goes to whichever widget has the keyboard.
    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const char* field, const QString& text);
    /// Goes to a combo box's entry with the arrow keys.
    void choose(const char* box, const QString& entry);
    void click(const char* button);
    QString current() const;
    /// Does `open`, then `answer` to the modal dialog that it opens.
    static void answerDialog(const std::function<void()>& open,
                             const std::function<void(QDialog&)>& answer);
    static void enterFile(QDialog& dialog, const QString& file);
    /// Presses the keys, then enters `file` into the dialog that opens.
    static void chooseFile(Qt::Key key, Qt::KeyboardModifiers modifiers, const QString& file);
    /// Goes through the export dialog, and waits for the export. `more` may fill in other fields.
    void exportTo(const QString& kind, const QString& target,
                  const std::function<void(QDialog&)>& more = {});
    /// Replaces the text of one of a dialog's fields.
    static void typeInto(QDialog& dialog, const char* field, const QString& text);
    bool waitUntilIdle();

private:
    MethodRegistry m_methods;
    Workspace m_workspace;
    MainWindow m_window;
};

} // namespace kindred::test
