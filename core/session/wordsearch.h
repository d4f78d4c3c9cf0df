#pragma once

#include "session/tasksession.h"

namespace kindred {

/// Up to `count` images that are likely to show what the `hits` do, and that `embedded` lacks: each
/// hit's neighbors in `guide`, which may be null, and the files beside it in `pool`.
Items nearHits(const Items& hits, const Items& pool, const Catalog& embedded, const Catalog* guide,
               qsizetype count);

/// Keeps a search by words going while the pool is embedded for it, which takes long. Images near
/// the hits so far are embedded next. Find ranks by the words itself, and for Sort this lists the
/// images that fit them.
class WordSearch : public QObject {
    Q_OBJECT

public:
    /// `session` must outlive this.
    explicit WordSearch(TaskSession& session);

    /// Lists the images for the session's words, and again whenever more have been embedded.
    void startListing();
    void stopListing();

Q_SIGNALS:
    /// Best first.
    void listed(const Items& items);
    void problem(const QString& message);

private:
    void followCatalog();
    void chase(const Items& ranked);

    TaskSession* m_session;
    LatestJob m_job;
    bool m_listing = false;
    /// The catalog of the encoder that was in use before the words came, which is usually further
    /// along.
    std::shared_ptr<const Catalog> m_guide;
};

} // namespace kindred
