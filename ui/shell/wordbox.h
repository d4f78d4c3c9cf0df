#pragma once

#include "session/tasksession.h"
#include "ui/widgets/banner.h"

#include <QLineEdit>

namespace kindred {

/// Takes the words that the current concept is searched by.
class WordBox : public QLineEdit {
    Q_OBJECT

public:
    WordBox(TaskSession& session, Banner& banner);

Q_SIGNALS:
    /// A person has entered words, and their ranking is on its way.
    void searched();

private:
    void search();
    /// Asks first if the weights would have to be downloaded.
    bool mayUse(const EncoderChoice& encoder);
    void refresh();

    TaskSession* m_session;
    Banner* m_banner;
};

} // namespace kindred
